//! What the pictures show, and their limits.

use nqueens_cover::Board;
use nqueens_cover::necklaces::{Group, Necklace};
use nqueens_cover::pictures::{self, MAX_PICTURES, MAX_SIZE, PictureError, TextBoard};

fn board(columns: &[usize]) -> Board {
    Board::new(columns).unwrap()
}

fn diagonal(n: usize) -> Board {
    board(&Vec::from_iter(0..n))
}

fn queens_in(svg: &str) -> usize {
    svg.matches("href=\"#queen\"").count()
}

#[test]
fn text_gives_each_orbit_a_letter() {
    let text = TextBoard::new(&board(&[1, 3, 5, 0, 2, 4])).to_string();
    let rows =
        [". A . . . .", ". . . B . .", ". . . . . C", "C . . . . .", ". . B . . .", ". . . . A ."];
    assert_eq!(Vec::from_iter(text.lines()), rows);
    assert_eq!(TextBoard::new(&board(&[0, 2, 1])).to_string(), "Q . .\n. . Q\n. Q .\n");
}

#[test]
fn wide_text_boards_keep_their_columns() {
    let text = TextBoard::new(&diagonal(150)).to_string();
    assert_eq!(text.lines().count(), 150);
    for (row, line) in text.lines().enumerate() {
        assert_eq!((line.len(), line.find(char::is_alphabetic)), (299, Some(2 * row)));
    }
}

#[test]
fn colour_wraps_only_the_queens() {
    let text = |columns| TextBoard::new(&board(columns)).colour(true).to_string();
    assert_eq!(text(&[1, 0]), ". \x1b[1;31mA\x1b[0m\n\x1b[1;31mA\x1b[0m .\n");
    assert!(text(&[0, 2, 1]).starts_with("\x1b[1mQ\x1b[0m . .\n"));
}

#[test]
fn a_sheet_colours_each_orbit_alike() {
    let svg = pictures::solutions(&[board(&[1, 4, 2, 0, 3]), board(&[0, 2, 4, 1, 3])]).unwrap();
    let fills = svg.split("r=\".48\" fill=\"").skip(1).map(|rest| &rest[..7]);
    let [a, b, centre, c, d] = Vec::from_iter(fills)[..] else { panic!("five discs in {svg}") };
    assert!([b, c, d] == [a; 3] && centre != a);
    assert_eq!(queens_in(&svg), 10);
}

#[test]
fn every_orbit_of_a_large_board_has_its_own_colour_and_number() {
    let svg = pictures::solutions(&[diagonal(MAX_SIZE)]).unwrap();
    let disc = |rest: &'_ str| {
        let number = rest.split_once("</text>").unwrap().0.rsplit_once('>').unwrap().1;
        (rest[..7].to_owned(), number.parse::<usize>().unwrap())
    };
    let discs: Vec<_> = svg.split("r=\".48\" fill=\"").skip(1).map(disc).collect();
    let (upper, lower) = discs.split_at(MAX_SIZE / 2);
    assert!(
        upper.iter().eq(lower.iter().rev()) && upper.iter().map(|disc| disc.1).eq(0..MAX_SIZE / 2)
    );
    let colours: std::collections::BTreeSet<_> = upper.iter().map(|disc| &disc.0).collect();
    assert_eq!(colours.len(), upper.len());
}

#[test]
fn only_a_board_with_a_turn_has_its_centre_marked() {
    let is_marked =
        |columns: &[usize]| pictures::solutions(&[board(columns)]).unwrap().contains("centre");
    assert!(is_marked(&[1, 3, 0, 2]) && !is_marked(&[0, 2, 4, 1, 3]));
}

#[test]
fn conflict_lines_leave_the_board_and_come_back() {
    let svg = pictures::conflicts(&board(&[1, 3, 0, 2])).unwrap();
    // From the queen at 1,3 over the right edge, and from the left edge to the queen at 2,0.
    assert!(svg.contains("M3.5 1.5L4.0 2.0M0.0 2.0L0.5 2.5"), "{svg}");
    assert!(svg.contains("2 conflicts, 4 engaged queens, 2 components"));
}

#[test]
fn separation_areas_get_a_board_each_and_one_for_their_overlap() {
    let svg = pictures::separation_areas(&board(&[1, 3, 0, 2])).unwrap();
    assert_eq!((queens_in(&svg), svg.matches(": 6 shifts").count()), (12 + 1, 2));
    assert_eq!(svg.matches("shift this square to the top left").count(), 2, "the key");
    assert!(svg.contains("in every area: 2 shifts"), "{svg}");
}

#[test]
fn rings_have_a_circle_for_each_bead() {
    let svg = pictures::necklaces(&[Necklace::parse("1010000", Group::Rotation).unwrap()]).unwrap();
    assert_eq!(svg.matches("fill=\"#fff\"").count(), 5);
    assert!(svg.contains(">0000101<"));
    let svg = pictures::knight_line(&board(&[0, 2, 4, 1, 3])).unwrap();
    assert!(svg.contains("5 queens") && svg.contains("11111"));
}

#[test]
fn limits_are_kept() {
    let full = vec![diagonal(1); MAX_PICTURES + 1];
    assert_eq!(queens_in(&pictures::solutions(&full[1..]).unwrap()), MAX_PICTURES);
    assert!(pictures::solutions(&full).unwrap_err().to_string().contains("--limit"));
    assert!(pictures::solutions(&[]).unwrap().contains(">none<"));
    for draw in [pictures::conflicts, pictures::separation_areas, pictures::knight_line] {
        assert!(draw(&diagonal(1)).unwrap().ends_with("</svg>\n"));
        assert_eq!(draw(&Board::default()), Err(PictureError::Size { size: 0 }));
        assert_eq!(draw(&diagonal(MAX_SIZE + 1)), Err(PictureError::Size { size: MAX_SIZE + 1 }));
    }
    let too_many = PictureError::TooManyAreas { conflicts: 528 };
    assert_eq!(pictures::separation_areas(&diagonal(33)), Err(too_many));
}
