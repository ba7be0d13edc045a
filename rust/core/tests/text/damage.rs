//! A sound file of each format, with pieces of it cut out, copied elsewhere or overwritten.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::{invariants, seeded};

type Check = fn(&[u8]);

const SAMPLES: [(Check, &str); 14] = [
    (
        invariants::edges,
        "\x001 2\n20 30\n# c\n007 \"a b\"\r\n12345678 87654321\n3 4\n5 6\n7 8\n9 10\n11 12\n13 14\n15 16\n",
    ),
    (
        invariants::edges,
        "\x091,2,0.5\n2, 3,1e3\r\n3,4,\"1,5\"\n4,5,NA\na,b,-1\n1,2,3\n4,5,6\n7,8,9\n1,2,3\n4,5,6\n7,8,9\n",
    ),
    (invariants::plain_list, "# c\nfrom,to,w\na,b,1\nb,c,2\nc,a,0.5\na,d,4\nd,b,5\nd,e,6\ne,a,7\n"),
    (invariants::matrix, "\x19a,0,1\nb,NA,0.5\n\"c,d\",,2\n"),
    (invariants::graph6, ">>graph6<<DQc\n:Fa@x^\n&DI?AO?\n:~?@M__EC\n"),
    (invariants::tu, "1\n1\n2\n2\n/1, 2\n2, 1\n3, 4\n"),
    (
        invariants::graphml,
        r#"<graphml><key id="w" attr.name="weight" attr.type="int"><default>1</default></key><graph>
        <node id="a"><data key="w">2</data><graph><node id="b"/></graph></node>
        <edge source="a" target="b"><data key="w">&#51;</data></edge></graph><graph/></graphml>"#,
    ),
    (
        invariants::gexf,
        r#"<gexf><graph><attributes class="node"><attribute id="0" type="boolean"><default>1</default></attribute>
        </attributes><node id="a" label="x"><attvalue for="0" value="true"/></node>
        <edge source="a" target="b" weight="2"/></graph><graph/></gexf>"#,
    ),
    (
        invariants::gml,
        "graph [ directed 1 node [ id 1 label \"a\" g [ x 1 ] ] # c\n edge [ source 1 target 2 weight 2 ] ]",
    ),
    (
        invariants::dot,
        "strict digraph g { node [a=1]; /* c */ a:p -> {b \"c\\\"\" + \"d\"} -> <<i>> [weight=2e-1]; x=y // c\n}",
    ),
    (invariants::metis, "% c\n4 2 111 2\n9 1 2 2 5\n8 3 4 1 5 3 6\n7 5 6 2 6\n1 1 1\n"),
    (invariants::dimacs, "c x\np min 3 3\nn 1 4\na 1 2 0 5 6\ne 2 3 0.5\n3 1\n"),
    (invariants::adjacency, "# c\na: [b, \"c\"]\nb:\nc: a\n"),
    (
        invariants::pajek,
        "*Network n\n*Vertices 3 1\n1 \"a\"\n*Arcs 1\n1 2 0.5\n*Edgeslist\n1 2 3\n*Matrix\n1 0\n*Vector v\n*Vertices 3\n1\n2\n3\n",
    ),
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_damage_breaks_a_parser(edits in prop::collection::vec(any::<(u8, Index, Index, u8)>(), 0..4)) {
        for (check, sample) in SAMPLES {
            let mut bytes = sample.as_bytes().to_vec();
            for (kind, from, to, byte) in &edits {
                let (from, to) = (from.index(bytes.len() + 1), to.index(bytes.len() + 1));
                let span = from..bytes.len().min(from + *byte as usize % 40);
                match kind % 3 {
                    0 => drop(bytes.drain(span)),
                    1 => drop(bytes.splice(to..to, bytes[span].to_vec())),
                    _ => bytes.insert(from, *byte),
                }
            }
            check(&bytes);
        }
    }
}
