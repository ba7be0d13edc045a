//! Random links, written in each format by the plainest code, come back as they were.

use ntangle_core::Control;
use ntangle_core::graph::Listing;
use ntangle_core::text::number::{self, Decimal};
use ntangle_core::text::rows::Dialect;
use ntangle_core::text::{Limits, Weights, edges, gexf, gml, graph6, graphml, matrix, pajek, tu};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::invariants::DocumentParser;
use crate::seeded;

const LIMITS: Limits = Limits { nodes: 1000, edges: 10_000 };

fn named(listing: &Listing) -> Vec<[String; 2]> {
    listing.links.iter().map(|link| link.map(|end| listing.ids.get(end as usize).into())).collect()
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect()
}

/// Six bits to a character, padded with `pad`.
fn packed(bits: &[bool], pad: bool) -> String {
    let value =
        |six: &[bool]| (0..6).fold(0, |value, at| value << 1 | u8::from(*six.get(at).unwrap_or(&pad)));
    bits.chunks(6).map(|six| char::from(63 + value(six))).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn edge_tables(
        ids in vec("[0-9]{1,11}|[1-9][0-9]{0,2}|[ab]{1,14}|a[ ,\"#\u{e9}]{1,3}b", 1..30),
        rows in vec((0..30usize, 0..30usize, -999..999), 0..200),
        separator in prop::sample::select(vec![" ", "\t", ",", ", ", "|"]),
        end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n# c\n"]),
        weighted: bool,
    ) {
        let id = |index: usize| ids[index % ids.len()].clone();
        let cell = |id: String| if id.contains([' ', ',', '"']) { format!("\"{}\"", id.replace('"', "\"\"")) } else { id };
        let text = each(&rows, |&(u, v, weight)| {
            [cell(id(u)), cell(id(v)), (f64::from(weight) / 8.0).to_string()][..2 + usize::from(weighted)].join(separator) + end
        });
        let dialect = Dialect { separator: separator.bytes().next().filter(|&byte| byte != b' '), ..Dialect::SPACES };
        let layout = edges::EdgeLayout { weight: weighted.then_some(2), ..edges::EdgeLayout::pairs(dialect) };
        let listing = edges::read(text.as_bytes(), &layout, LIMITS, Control::unwatched()).unwrap().listing;
        prop_assert_eq!(named(&listing), rows.iter().map(|row| [id(row.0), id(row.1)]).collect::<Vec<_>>());
        prop_assert_eq!(listing.weights, weighted.then(|| rows.iter().map(|row| f64::from(row.2) / 8.0).collect()));
    }

    #[test]
    fn numbers_are_rounded_as_the_standard_library_rounds_them(text in "[0-9]{1,12}(\\.[0-9]{0,12})?") {
        prop_assert_eq!(number::parse(text.as_bytes(), Decimal::Point), text.parse().ok());
        prop_assert_eq!(number::parse(text.replace('.', ",").as_bytes(), Decimal::Comma), text.parse().ok());
    }

    #[test]
    fn documents(links in vec((1..9u32, 1..9u32, 0..5u32), 1..20), gap in "[ \n\t]{1,3}") {
        let nodes = each(1..9, |id| format!("<node{gap}id='{id}'/>"));
        let files: [(DocumentParser, String); 4] = [
            (graphml::read, format!("<graphml><graph edgedefault='directed'>{nodes}{}</graph></graphml>", each(&links, |(u, v, w)| {
                format!("<edge target=\"{v}\"{gap}source=\"{u}\"><data key='weight'>{gap}{w}</data></edge>{gap}")
            }))),
            (gexf::read, format!("<gexf><graph defaultedgetype='directed'>{nodes}{}</graph></gexf>", each(&links, |(u, v, w)| {
                format!("<edge source='{u}' target='{v}'{gap}weight='{w}'/>")
            }))),
            (gml::read, format!("graph{gap}[{}]", each(&links, |(u, v, w)| format!("edge [ weight {w} source {u}{gap}target {v}]")))),
            (pajek::read, format!("*Vertices 8\n*Arcs\n{}", each(&links, |(u, v, w)| format!("{u} {v} {w}{gap}\n")))),
        ];
        for (read, text) in files {
            let listing = read(text.as_bytes(), Weights::Usual, LIMITS, Control::unwatched()).unwrap().remove(0).listing;
            prop_assert_eq!(named(&listing), links.iter().map(|link| [link.0, link.1].map(|end| end.to_string())).collect::<Vec<_>>());
            prop_assert_eq!(listing.weights, Some(links.iter().map(|link| f64::from(link.2)).collect()));
        }
    }

    #[test]
    fn numbered_formats(cells in btree_set((0..11u32, 0..11u32), 0..40)) {
        let control = Control::unwatched();
        let all: Vec<_> = cells.iter().map(|&(u, v)| [u, v]).collect();
        let linked = |u, v| cells.contains(&(u, v));

        let text = each(0..11, |u| each(0..11, |v| format!("{} ", u8::from(linked(u, v)))) + "\n");
        let layout = matrix::MatrixLayout { dialect: Dialect::SPACES, start: 0, labels: None, first: 0, columns: 11, decimal: Decimal::Point };
        prop_assert_eq!(&matrix::read(text.as_bytes(), &layout, LIMITS, control).unwrap().cells, &all);

        let text = each(&cells, |(u, v)| format!("{}, {}\n", u + 2, v + 2));
        let graph_of = tu::read_indicator(format!("1\n{}", "2\n".repeat(11)).as_bytes(), LIMITS, control).unwrap();
        prop_assert_eq!(&tu::read(text.as_bytes(), &graph_of, LIMITS, control).unwrap().0[1].links, &all);

        let lower: Vec<_> = all.iter().copied().filter(|[u, v]| v < u).collect();
        let dense: Vec<_> = (0..11).flat_map(|u| (0..u).map(move |v| linked(u, v))).collect();
        let square: Vec<_> = (0..11).flat_map(|u| (0..11).map(move |v| linked(u, v))).collect();
        // Each link jumps to its larger end if it is not there yet, then names its smaller.
        let jumps = |at: usize| (at == 0 || lower[at - 1][0] != lower[at][0]).then_some(lower[at][0]);
        let steps = (0..lower.len()).flat_map(|at| jumps(at).into_iter().chain([lower[at][1]]));
        let sparse: Vec<_> = steps.flat_map(|step| (0..5).rev().map(move |bit| step >> bit & 1 == 1)).collect();
        let text = format!("J{}\n&J{}\n:J{}\n", packed(&dense, false), packed(&square, false), packed(&sparse, true));
        let graphs = graph6::read(text.as_bytes(), LIMITS, control).unwrap();
        prop_assert_eq!(&graphs[0].links, &lower);
        prop_assert_eq!(&graphs[1].links, &all);
        prop_assert_eq!(graphs[2].links.iter().map(|&[u, v]| [v, u]).collect::<Vec<_>>(), lower);
    }
}

#[test]
fn graphml_defaults_do_not_multiply_without_limit() {
    let read = |keys: usize| {
        let keys = each(0..keys, |key| format!(r#"<key id="k{key}"><default>1</default></key>"#));
        let text = format!("<graphml>{keys}{}</graphml>", "<graph/>".repeat(500));
        graphml::read(text.as_bytes(), Weights::Usual, LIMITS, Control::unwatched())
    };
    assert_eq!(read(3).unwrap().len(), 500);
    assert!(matches!(read(500), Err(ntangle_core::Error::Limit(_))));
}
