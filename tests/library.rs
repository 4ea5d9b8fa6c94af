//! The released Rust items, with their signatures and traits. If this stops compiling, users' programs do too.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tune2048::{Board, Direction, Error, Game, Player};

fn is_a_board<T: Copy + Default + Eq + Hash + Debug + Display + FromStr<Err = Error> + Send + Sync>() {}
fn is_a_direction<T: Copy + Ord + Hash + Debug + Display + Serialize + DeserializeOwned + Send + Sync>() {}
fn is_a_game<T: Clone + Debug + Send + Sync>() {}
fn is_a_player<T: Debug + Send>() {}
fn is_an_error<T: Clone + std::error::Error + Send + Sync + 'static>() {}

#[test]
fn the_released_items_keep_their_types_and_meanings() {
    is_a_board::<Board>();
    is_a_direction::<Direction>();
    is_a_game::<Game>();
    is_a_player::<Player>();
    is_an_error::<Error>();

    let rows: [[u32; 4]; 4] = [[2, 2, 0, 0], [0; 4], [0; 4], [0; 4]];
    let board: Board = Board::from_tiles(rows).unwrap();
    let slid: Option<(Board, u32)> = board.slide(Direction::Right);
    assert_eq!(slid.map(|(after, points)| (after.tiles()[0], points)), Some(([0, 0, 0, 4], 4)));
    assert_eq!(format!("{board:?}"), format!("{rows:?}"));
    assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    assert!(Board::from_tiles([[3; 4]; 4]).unwrap_err().to_string().contains("row 1, column 1"));

    assert_eq!(Direction::ALL, [Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    assert_eq!(
        Direction::ALL.map(|direction| format!("{}{direction}", direction as u8)),
        ["0up", "1down", "2left", "3right"]
    );
    assert_eq!(serde_json::to_string(&Direction::Left).unwrap(), "\"left\"");

    let mut game: Game = Game::new(1u64);
    let mut player: Player = Player::new("greedy").unwrap();
    let direction: Option<Direction> = player.best_move(game.board());
    assert!(game.play(direction.unwrap()));
    let counts: (u32, u32, u64) = (game.moves(), game.score(), player.nodes());
    assert_eq!((counts.0, counts.2), (1, 4));
    assert_eq!(tune2048::run_command_line(["tune2048".into(), "--version".into()]), 0u8);
}
