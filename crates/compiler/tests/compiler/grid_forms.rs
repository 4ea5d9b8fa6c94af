//! Which form of the grid the evidence leaves.

use base::rules::Rules;
use tune2048_compiler::GridForm::{Columbia, Lists, Numpy};
use tune2048_compiler::{DiagnosticKind, GridForm, Observation, Script, trial_boards};

use crate::support::{compile, function};

const ZHAW: &str = "def find_best_move(board):\n    return evaluate(board)\n";
/// Lists are joined, and arrays are added.
const TWO_ROWS: &str = "return np.max(grid[0] + grid[1])";

fn form(source: &str) -> Result<GridForm, DiagnosticKind> {
    Script::parse(source).unwrap().grid_form(&["evaluate"], &|_| None).map_err(|question| question.kind)
}

#[test]
fn a_form_is_ruled_out_by_raising_or_by_comparing_a_list_with_a_number() {
    for (body, expected) in [
        ("return grid[0][0]", Lists),
        ("return np.sum(grid)", Lists),
        ("return np.array(grid).sum() + grid[0].count(0)", Lists),
        ("return np.sum(grid) + (1 if grid[0] == grid[1] else 0)", Lists),
        ("return np.max(grid) + grid[0][0] ** -(1 if grid[0][0] else 0)", Lists),
        ("return grid[0, 0]", Numpy),
        ("return (grid == 0).sum()", Numpy),
        ("return sum(np.count_nonzero(row == 0) for row in grid)", Numpy),
        ("return np.sum(grid) if grid[0][0] < 65536 else grid.max()", Numpy),
        ("return len(grid.getAvailableMoves())", Columbia),
        ("return np.sum(grid.map)", Columbia),
    ] {
        assert_eq!(form(&function(body)), Ok(expected), "{body}");
    }
}

#[test]
fn a_file_without_numpy_gets_lists_if_it_can_use_them() {
    for body in ["return max(grid[0] + grid[1])", "return 1 if 0 in grid else 2"] {
        assert_eq!(form(&format!("# no numpy here\n{}", function(body))), Ok(Lists), "{body}");
    }
}

#[test]
fn two_forms_that_give_different_values_are_a_question() {
    assert_eq!(form(&function(TWO_ROWS)), Err(DiagnosticKind::Ambiguous));
    let unweighted = format!("W = 0.0\n{}", function("return W * np.max(grid[0] + grid[1])"));
    assert_eq!(form(&unweighted), Err(DiagnosticKind::Ambiguous));
}

#[test]
fn the_zhaw_entry_point_gives_an_array_unless_it_makes_lists() {
    assert_eq!(form(&(function(TWO_ROWS) + ZHAW)), Ok(Numpy));
    assert_eq!(form(&(function("return np.sum(grid) + grid[0].count(0)") + ZHAW)), Ok(Lists));
    let converting = ZHAW.replace("evaluate(board)", "evaluate(board.tolist())");
    assert_eq!(form(&(function(TWO_ROWS) + &converting)), Err(DiagnosticKind::Ambiguous));
}

#[test]
fn an_annotation_names_the_form() {
    for (annotation, expected) in [
        ("list", Ok(Lists)),
        ("List[List[int]]", Ok(Lists)),
        ("np.ndarray", Ok(Numpy)),
        ("'npt.NDArray[np.int64]'", Ok(Numpy)),
        ("Grid_3.Grid", Ok(Columbia)),
        ("Grid", Ok(Lists)),
        ("Any", Err(DiagnosticKind::Ambiguous)),
        ("Loop", Err(DiagnosticKind::Ambiguous)),
    ] {
        let source = function(TWO_ROWS).replace("(grid)", &format!("(grid: {annotation})"));
        assert_eq!(form(&format!("Grid = list[list[int]]\nLoop = Loop\n{source}")), expected, "{annotation}");
    }
}

#[test]
fn what_does_not_compile_is_settled_by_what_python_sees() {
    let source = function("return np.median(grid[0] + grid[1])");
    assert_eq!(form(&source), Err(DiagnosticKind::Unsupported));
    let seeing = |lists: Option<f64>, array: Option<f64>| {
        let observe = |form| {
            let values = vec![if form == Lists { lists } else { array }; trial_boards(Rules::USUAL.size).len()];
            Some(Observation { values, compares_list_with_number: false })
        };
        Script::parse(&source).unwrap().grid_form(&["evaluate"], &observe).ok()
    };
    assert_eq!(seeing(Some(1.0), Some(1.0)), Some(Lists));
    assert_eq!(seeing(None, Some(1.0)), Some(Numpy));
    assert_eq!(seeing(Some(1.0), Some(2.0)), None);
}

#[test]
fn the_older_columbia_grid_is_told_by_its_use() {
    assert!(compile(&function("if not grid.crossBound((0, 0)):\n    return 1\nreturn grid.map[0][0]")).old_grid);
    assert!(!compile(&function("return len(grid.getAvailableMoves())")).old_grid);
}

#[test]
fn the_released_guess_is_kept_right_or_wrong() {
    for (body, expected) in [
        ("return sum(np.count_nonzero(row == 0) for row in grid)", Lists),
        ("return max(grid[0] + grid[1]) + np.count_nonzero(grid)", Numpy),
        ("b = grid\nreturn np.max(b) if b[0][0] else b.sum()", Numpy),
        ("return np.sum(grid) + 2 ** min(grid[0][0], 70)", Numpy),
        ("return grid.getMaxTile()", Columbia),
    ] {
        assert_eq!(Script::parse(&function(body)).unwrap().released_grid_form(&["evaluate"]), expected, "{body}");
    }
}
