//! The memory that Linux's control groups leave to this process.
//!
//! A container sees its own group at the top of the tree. Slurm and systemd put a job some levels down, and any group
//! on the way up may be the one with the limit.

use std::fs;
use std::path::{Path, PathBuf};

/// What one version of control groups calls things.
struct Version {
    file_system: &'static str,
    /// In the process's list of groups, and among the mount's options. Version 2 has one tree for all, with no name.
    controller: Option<&'static str>,
    limits: &'static [&'static str],
    /// The lines of `memory.stat` that count as used. Cached files do not, as they would make way.
    used: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: Some("memory"),
        limits: &["memory.limit_in_bytes"],
        used: &["total_rss", "total_shmem"],
    },
    // Above `memory.high` a process is not killed, but is slowed to a halt.
    Version {
        file_system: "cgroup2",
        controller: None,
        limits: &["memory.max", "memory.high"],
        used: &["anon", "shmem"],
    },
];

/// In bytes, under the tightest limit. `root` is the folder that holds `proc` and `sys`.
pub fn room(root: &Path) -> Option<u64> {
    let read = |name: &str| fs::read_to_string(root.join("proc/self").join(name)).ok();
    let (groups, mounts) = (read("cgroup")?, read("mountinfo")?);
    let under = |version: &Version| {
        let group = version.own_group(&groups)?;
        let folders = mounts.lines().flat_map(|mount| version.folders(root, mount, group).unwrap_or_default());
        folders.filter_map(|folder| version.room_in(&folder)).min()
    };
    VERSIONS.iter().filter_map(under).min()
}

impl Version {
    /// From lines such as `4:memory:/slurm/uid_7/job_9`.
    fn own_group<'a>(&self, groups: &'a str) -> Option<&'a Path> {
        groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller.unwrap_or("")).then_some(Path::new(group))
        })
    }

    /// The folders of the group and of those above it, if this line of `mountinfo` shows them.
    fn folders(&self, root: &Path, mount: &str, group: &Path) -> Option<Vec<PathBuf>> {
        let (place, sort) = mount.split_once(" - ")?;
        let [_, _, _, top_group, mount_point, ..] = place.split(' ').collect::<Vec<_>>()[..] else { return None };
        let [file_system, _, options] = sort.split(' ').collect::<Vec<_>>()[..] else { return None };
        let has_controller = self.controller.is_none_or(|name| options.split(',').any(|option| option == name));
        if file_system != self.file_system || !has_controller {
            return None;
        }
        let top = root.join(mount_point.trim_start_matches('/'));
        // A group outside of what is mounted is left with the limit at the top.
        let below = group.strip_prefix(top_group).unwrap_or(Path::new(""));
        Some(below.ancestors().map(|group| top.join(group)).collect())
    }

    fn room_in(&self, folder: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        // No limit is written as `max`.
        let limit = self.limits.iter().filter_map(|name| read(name).trim().parse::<u64>().ok()).min()?;
        let figures = read("memory.stat");
        let used = figures.lines().filter_map(|line| line.split_once(' ')).filter(|(name, _)| self.used.contains(name));
        Some(used.filter_map(|(_, bytes)| bytes.parse().ok()).fold(limit, u64::saturating_sub))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIFIED: &str = "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

    /// `files` are under `sys/fs/cgroup`.
    fn room_with(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let files = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        let own = [("proc/self/cgroup".to_owned(), groups), ("proc/self/mountinfo".to_owned(), mounts)];
        for (name, text) in files.chain(own) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        room(root.path())
    }

    #[test]
    fn under_systemd_the_group_with_the_least_room_counts_and_cached_files_make_way() {
        let with_others_using = |stat| {
            let files = [
                ("user.slice/memory.max", "9000\n"),
                ("user.slice/memory.stat", stat),
                ("user.slice/run.scope/memory.max", "max\n"),
                ("user.slice/run.scope/memory.high", "4000\n"),
                ("user.slice/run.scope/memory.stat", "anon 500\nfile 3000\nshmem 100\nanon_thp 400\n"),
                ("user.slice/other.scope/memory.max", "10\n"),
            ];
            room_with("0::/user.slice/run.scope\n", UNIFIED, &files)
        };
        assert_eq!(["anon 600\n", "anon 8000\n", "anon 9500\n"].map(with_others_using), [3400, 1000, 0].map(Some));
    }

    #[test]
    fn slurm_limits_the_job_and_not_its_task() {
        let groups = "5:cpu,cpuacct:/other\n4:memory:/slurm/job_9/step_0/task_0\n0::/\n";
        let mounts = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n\
            40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n\
            46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n";
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/slurm/job_9/memory.limit_in_bytes", "2000\n"),
            ("memory/slurm/job_9/memory.stat", "rss 0\ntotal_cache 900\ntotal_rss 300\n"),
            ("memory/slurm/job_9/step_0/task_0/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(room_with(groups, mounts, &files), Some(1700));
    }

    #[test]
    fn a_container_finds_its_limit_at_the_top() {
        assert_eq!(room_with("0::/\n", UNIFIED, &[("memory.max", "700\n")]), Some(700));
        let mounts = "40 36 0:36 /docker/ab12 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n";
        let files = [("memory/memory.limit_in_bytes", "700\n"), ("memory/job/memory.limit_in_bytes", "300\n")];
        assert_eq!(room_with("4:memory:/docker/ab12\n", mounts, &files), Some(700));
        assert_eq!(room_with("4:memory:/docker/ab12/job\n", mounts, &files), Some(300));
    }

    #[test]
    fn without_a_limit_or_without_groups_nothing_is_known() {
        assert_eq!(room_with("0::/job\n", UNIFIED, &[("job/memory.max", "max\n")]), None);
        assert_eq!(room_with("nonsense", "more - nonsense", &[]), None);
        assert_eq!(room(tempfile::tempdir().unwrap().path()), None);
    }
}
