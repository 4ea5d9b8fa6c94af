//! Which function of a course file chooses its move.

use tune2048_compiler::Script;

fn entry(source: &str) -> Option<String> {
    Script::parse(source).unwrap().mover().map(|mover| format!("{} {}", mover.course.name, mover.entry()))
}

#[test]
fn a_skeletons_own_files_are_no_agents() {
    let class = |name: &str| format!("class {name}(Base):\n\tdef getMove(self, grid):\n\t\treturn 0\n");
    let agents = ["class PlayerAI(Search): pass", "def find_best_move(board): pass", "from mine import PlayerAI"];
    for source in agents.into_iter().chain([&*class("Mine"), "from mine import (\n  find_best_move,\n)"]) {
        assert!(entry(source).is_some(), "{source}");
    }
    let manager = "from PlayerAI import PlayerAI\nclass GameManager:\n    def start(self): self.ai.getMove(grid)\n";
    let quoted = format!("'''\n{}'''", class("Mine"));
    for source in [&class("BaseAI"), &class("ComputerAI"), manager, &quoted, "class AI: pass"] {
        assert_eq!(entry(source), None, "{source}");
    }
}

#[test]
fn what_the_student_has_left_unwritten_is_passed_over() {
    let with = |extra: &str| {
        entry(&format!("class AI:\n def compute_decision(self): return 1\n def compute_decision_ec(self): {extra}"))
    };
    assert_eq!(with("return 2").unwrap(), "UCSD AI.compute_decision_ec");
    assert_eq!(with("return random.randint(0, 3)").unwrap(), "UCSD AI.compute_decision");
}

#[test]
fn a_near_miss_is_named_with_its_line() {
    let miss = |source: &str| Script::parse(source).unwrap().misnamed_entry();
    let slip = miss("class PlayerAI(BaseAI):\n  def get_move(self, grid): pass").unwrap();
    assert_eq!(slip, "it has no class with `getMove`: line 2 has `get_move`");
    assert!(miss("def findBestMove(board): pass").unwrap().contains("`find_best_move`"));
    assert_eq!(miss("class PlayerAI:\n  def getMove(self, g): pass\n  def get_move(self): pass"), None);
}
