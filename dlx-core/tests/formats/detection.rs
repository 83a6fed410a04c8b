//! Telling the format.

use dlx_core::format::{Format, Reader};

use crate::{assert_reads, assert_refuses, outline};

#[test]
fn the_ending_goes_before_the_content() {
    let text = "1 0\n0 1\n";
    assert_reads("P.CSV", &[(text, "0 1 / 0 / 1")]);
    assert_reads("p.dlx", &[(text, "1 0 / 0 1")]);
    assert_reads("p.dlx-sharp", &[(text, "1 0 / 0 1")]);
    assert_reads("p.xcc", &[("u // v\nu\n", "u / u")]);
    assert_reads("p.dlx", &[("u // v\nu\n", "u // v / u"), ("// title\nu\nu\n", "u / u")]);
}

#[test]
fn a_given_format_goes_before_the_ending() {
    let reader = Reader::new().name("p.dlx").format(Format::Matrix);
    assert_eq!(outline(&reader.read("1 0\n".as_bytes()).unwrap().problem), "0 1 / 0");
}

#[test]
fn the_content_tells_where_the_ending_does_not() {
    assert_reads(
        "p.txt",
        &[
            ("u v\nu\n", "u v / u"),
            ("0 1 2\n0 1\n2\n", "0 1 2 / 0 1 / 2"),
            ("u v 1\nu 1\nv 1\n", "u v 1 / u 1 / v 1"),
            ("{1,2} [3]\n{1,2}\n", "{1,2} [3] / {1,2}"),
            ("| numbers\n1 0\n0 1\n", "1 0 / 0 1"),
            ("\n// title\nu[1:2]\nu\n", "u[1:2] / u"),
            ("u[1:2]\nu\n", "u[1:2] / u"),
            ("1,0\n0,1\n", "0 1 / 0 / 1"),
            ("u v\n1 0\n", "u v / u"),
            ("110\n001\n", "0 1 2 / 0 1 / 2"),
            (" {\n\"primary\": [\"u\"], \"options\": [[\"u\"]]}", "u / u"),
        ],
    );
}

#[test]
fn two_readings_that_differ_are_refused() {
    let remedy = "choose with --input-format";
    assert_refuses("-", &[("1 0\n0 1\n", remedy), ("u v // items\nu v\n", remedy)]);
}

#[test]
fn a_faulty_file_is_refused_in_the_terms_of_its_likeliest_format() {
    assert_refuses("-", &[("1,0\n0,1\n0,2\n", "line 3: the cell"), ("u v\nw\n", "unknown item")]);
    assert_refuses("-", &[("u v 1\nu w\nv 1\n", r#"line 2: unknown item "w""#)]);
}

#[test]
fn a_misleading_ending_is_pointed_out() {
    assert_refuses("p.dlx", &[("1,0\n0,1\n", "try --input-format matrix")]);
    assert_refuses("p.json", &[("u v\nu\n", "try --input-format dlx")]);
}

#[test]
fn items_may_look_like_the_header_of_another_format() {
    assert_reads(
        "p.dlx",
        &[("p xc 1 2\np xc\n1 2\n", "p xc 1 2 / p xc / 1 2"), ("<a b> c;\nc;\n", "<a b> c; / c;")],
    );
}

#[test]
fn formats_that_are_not_read_are_named() {
    for name in ["-", "p.dlx"] {
        assert_refuses(
            name,
            &[("c note\np cnf 2 1\n1 -2 0\n", "DIMACS"), ("<?xml version=\"1.0\"?>\n", "XML")],
        );
    }
}
