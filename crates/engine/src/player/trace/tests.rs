use base::rules::Rules;
use base::seed::Seed;

use super::*;
use crate::game::Game;
use crate::heuristic::Terms;
use crate::player::tests::spec;

const METHODS: [Method; 3] = [Method::Minimax, Method::Textbook, Method::Expectimax];

/// Some of a greedy game's boards, with all of its last ones, where lines end in death.
fn boards() -> Vec<Board> {
    let greedy = spec("greedy");
    let mut player = greedy.build(&Evaluation::terms(&greedy.weights, Rules::USUAL), FakeHost::shared());
    player.begin_game(Seed(1));
    let mut game = Game::new(3);
    let mut boards = vec![game.board()];
    while let Some(direction) = player.choose(game.board(), &Cancel::default()).direction {
        game.play(direction);
        boards.push(game.board());
    }
    let last = boards.split_off(boards.len() - 6);
    boards.iter().copied().step_by(boards.len() / 4).skip(1).chain(last).collect()
}

fn questions() -> impl Iterator<Item = Question> {
    let at = |method, depth| [false, true].map(|all_values| Question { method, depth, all_values });
    METHODS.into_iter().flat_map(move |method| (1..=MAX_TRACED_DEPTH).flat_map(move |depth| at(method, depth)))
}

/// The last word on each node that was visited.
fn endings(trace: &Trace) -> Vec<Option<Step>> {
    let mut endings = vec![None; trace.nodes.len()];
    trace.steps.iter().for_each(|step| endings[step.node] = Some(*step));
    endings
}

#[test]
fn a_trace_has_the_moves_values_and_counts_of_the_untraced_search() {
    let boards = boards();
    let mut with_margin = spec("expectimax:weights=expectimax-3");
    with_margin.weights.set("margin", 50.0);
    for base in [spec("alphabeta:weights=alphabeta-3"), with_margin] {
        let terms = Evaluation::terms(&base.weights, Rules::USUAL);
        let function = Evaluation::function(Terms::new(&base.weights));
        for (evaluation, is_terms) in [(terms, true), (function, false)] {
            for (question, board) in questions().flat_map(|question| boards.iter().map(move |&board| (question, board)))
            {
                let trace = question.trace(&base, &evaluation, board);
                let player = || question.player(&base).build(&evaluation, FakeHost::shared());
                let decision = question.ask(&mut *player(), board);
                assert_eq!(trace.decision.direction, decision.direction, "{question:?} {board:?}");

                // The terms' own kernel takes the last two moves of these searches in batches, which count otherwise.
                let is_batched = question.method == Method::Expectimax && question.depth == 3;
                if !(is_terms && (is_batched || trace.is_doomed)) {
                    assert_eq!(trace.decision.nodes, decision.nodes, "{question:?} {board:?}");
                }

                let explanation = player().explain(board, &Cancel::default());
                let endings = endings(&trace);
                for &child in trace.nodes[0].children.iter().filter(|_| question.all_values) {
                    let Some(Edge::Move(direction)) = trace.nodes[child].edge else { panic!("the root moves") };
                    assert_eq!(endings[child].unwrap().value, explanation.values[direction as usize]);
                }
            }
        }
    }
}

#[test]
fn the_tree_of_minimax_holds_every_slide_that_was_counted() {
    let base = spec("alphabeta:weights=alphabeta-2");
    let evaluation = Evaluation::terms(&base.weights, Rules::USUAL);
    for board in boards().into_iter().filter(|board| board.moves().count() > 1) {
        let trace = Question { method: Method::Minimax, depth: 3, all_values: false }.trace(&base, &evaluation, board);
        let turns = trace.nodes.iter().filter(|node| !matches!(node.edge, Some(Edge::Move(_)))).count();
        assert_eq!(trace.steps.last().unwrap().count, 4 * turns as u64);
        assert!(endings(&trace)[1..].iter().all(|step| step.unwrap().bound == Bound::Exact));
    }
}

#[test]
fn every_bound_of_alpha_beta_holds_in_the_tree_of_minimax_and_every_cut_off_has_its_reason() {
    let base = spec("alphabeta:weights=alphabeta-2");
    let evaluation = Evaluation::terms(&base.weights, Rules::USUAL);
    let mut seen = Vec::new();
    for question in questions().filter(|question| question.method == Method::Textbook) {
        for board in boards() {
            let trace = question.trace(&base, &evaluation, board);
            let whole = Question { method: Method::Minimax, ..question }.trace(&base, &evaluation, board);
            let mut twins = vec![0; trace.nodes.len()];
            for (parent, node) in trace.nodes.iter().enumerate() {
                for &child in &node.children {
                    let is_twin = |twin: &&usize| whole.nodes[**twin].edge == trace.nodes[child].edge;
                    twins[child] = *whole.nodes[twins[parent]].children.iter().find(is_twin).unwrap();
                }
            }
            let truths = endings(&whole);
            for step in &trace.steps {
                seen.push(step.event);
                let Some(value) = step.value else { continue };
                let truth = truths[twins[step.node]].unwrap().value.unwrap();
                let holds = match step.bound {
                    Bound::Exact => truth == value,
                    Bound::AtMost => truth <= value,
                    Bound::AtLeast => truth >= value,
                };
                assert!(holds, "{question:?} {board:?} {step:?} {truth}");
                let is_outside = Some(value) <= step.alpha || step.beta.is_some_and(|beta| value >= beta);
                assert!(step.event != Event::CutOff || is_outside, "{question:?} {board:?} {step:?}");
            }
        }
    }
    for event in [Event::Evaluated, Event::Dead, Event::Finished, Event::CutOff] {
        assert!(seen.contains(&event), "{event:?}");
    }
}

#[test]
fn expectimax_averages_the_children_by_their_odds() {
    let base = spec("expectimax:weights=expectimax-3");
    let question = Question { method: Method::Expectimax, depth: 3, all_values: false };
    let trace = question.trace(&base, &Evaluation::terms(&base.weights, Rules::USUAL), boards()[1]);
    let endings = endings(&trace);
    let mut averages = 0;
    for step in trace.steps.iter().filter(|step| step.event == Event::Finished) {
        let children = &trace.nodes[step.node].children;
        let share = |&child: &usize| match trace.nodes[child].edge? {
            Edge::Spawn(spawn) => {
                Some(endings[child]?.value? * spawn.weight(Rules::USUAL.odds) as f64 / (5 * children.len()) as f64)
            }
            Edge::Move(_) => None,
        };
        if let Some(average) = children.iter().map(share).sum::<Option<f64>>() {
            assert!((step.value.unwrap() - average).abs() < 1e-6 * average.abs().max(1.0), "{step:?} {average}");
            averages += 1;
        }
    }
    assert!(averages > 20 && trace.steps.iter().any(|step| step.event == Event::Recalled));
}
