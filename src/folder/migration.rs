//! What earlier releases stored otherwise. It is brought up to date as it is read, so that nothing else knows of it.

use serde_json::Value as Json;

use crate::experiment::{Experiment, Origin, shipped};

/// The first release did not note a run's origin. A shipped experiment's run lay in a folder of that name.
pub(super) fn experiment(mut experiment: Experiment, folder: &str) -> Experiment {
    let by_folder = || shipped::text(folder).map_or(Origin::File, |_| Origin::Shipped(folder.to_owned()));
    experiment.origin.get_or_insert_with(by_folder);
    experiment
}

/// `None` if it is no checkpoint of any release.
pub(super) fn checkpoint(mut json: Json) -> Option<Json> {
    let generation = json.pointer("/progress/generation")?.clone();
    let fields = json.as_object_mut()?;
    // The first release blanked a program's timeout with a time that no experiment may have.
    fields.get_mut("experiment")?.as_array_mut()?.retain(|line| line != "timeout = \"0h\"");
    // Its hash of the engine said nothing of a program's files.
    if !fields.contains_key("work") {
        fields.insert("engine".to_owned(), "".into());
    }
    // It had done at least as much work as at its last check, and it measured every run that it finished.
    let work = fields.get("checked_at")?.clone();
    fields.entry("work").or_insert(work);
    let is_finished = fields.get("finished_within").is_some_and(|seconds| !seconds.is_null());
    fields.entry("measured_after").or_insert(if is_finished { generation } else { 0.into() });
    Some(json)
}
