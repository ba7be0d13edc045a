//! What every metric and every group of features promises, on degenerate and on random networks: a defined
//! answer that depends on neither the names of the nodes, the unit of the weights nor the number of threads.
//!
//! These tests are built with overflow checks, so a count that wraps around fails them.

use std::collections::HashMap;

use ntangle_core::distance::{Descriptor, Input, Kernel, Layout};
use ntangle_core::graph::{Listing, Network, NodeIds, clean};
use ntangle_core::measures::features::{GROUPS, Group, features};
use ntangle_core::random::Random;
use ntangle_core::{Control, aligned, descriptors, pool};

type WeightedArc = ([u32; 2], f64);

fn network(nodes: usize, arcs: &[WeightedArc]) -> Network {
    let (links, weights) = arcs.iter().copied().unzip();
    let listing = Listing { ids: NodeIds::range(0, nodes), links, weights: Some(weights), directed: true };
    clean(listing, None, Control::unwatched()).unwrap()
}

fn unit_weights(links: impl IntoIterator<Item = [u32; 2]>) -> Vec<WeightedArc> {
    links.into_iter().map(|link| (link, 1.0)).collect()
}

/// With `two_sides`, every arc joins an even node to an odd one.
fn random_arcs(nodes: usize, arcs: usize, two_sides: bool, seed: u64) -> Vec<WeightedArc> {
    let mut random = Random::stream(seed, &[]);
    let arc = |_| ([0; 2].map(|_| random.below(nodes as u64) as u32), 1.0 + random.below(9) as f64);
    (0..arcs).map(arc).filter(|([u, v], _)| !two_sides || u % 2 != v % 2).collect()
}

fn renamed(nodes: usize, arcs: &[WeightedArc], seed: u64) -> Network {
    let mut names: Vec<u32> = (0..nodes as u32).collect();
    Random::stream(seed, &[1]).shuffle(&mut names);
    let rename = |&(arc, weight): &WeightedArc| (arc.map(|end| names[end as usize]), weight);
    network(nodes, &arcs.iter().map(rename).collect::<Vec<_>>())
}

/// No nodes, one node, no links, one link, a link among isolated nodes, a path, a star and a cycle of four.
fn degenerate_networks() -> Vec<Network> {
    let shapes: [(usize, &[[u32; 2]]); 8] = [
        (0, &[]),
        (1, &[]),
        (3, &[]),
        (2, &[[0, 1]]),
        (5, &[[3, 1], [1, 3]]),
        (3, &[[0, 1], [1, 2]]),
        (5, &[[0, 1], [0, 2], [0, 3], [0, 4]]),
        (4, &[[0, 1], [1, 2], [2, 3], [3, 0]]),
    ];
    shapes.into_iter().map(|(nodes, links)| network(nodes, &unit_weights(links.iter().copied()))).collect()
}

fn describe(kernel: &dyn Kernel, network: &Network, directed: bool) -> Descriptor {
    let input = Input { network, weighted: true, directed, labels: None, tolerance: 0.01, seed: 0 };
    kernel.describe(input, Control::unwatched()).unwrap()
}

/// The distance of each pair, in the order of SciPy's condensed matrices.
fn distances(kernel: &dyn Kernel, networks: &[Network], directed: bool) -> Vec<f64> {
    let descriptors: Vec<_> = networks.iter().map(|network| describe(kernel, network, directed)).collect();
    let rows: Vec<_> = descriptors.iter().map(Descriptor::view).collect();
    let (mut out, control) = (vec![f64::NAN; rows.len() * (rows.len() - 1) / 2], Control::unwatched());
    let fill = |lines: Vec<&mut [f64]>| kernel.distances(&rows, lines, control);
    Layout::Condensed.fill(rows.len(), &mut out, control, fill).unwrap();
    out
}

fn measure(network: &Network, group: &str) -> HashMap<String, f64> {
    let group = Group::named(group).unwrap();
    let values = features(network, None, &[group], 0, Control::unwatched()).unwrap();
    let names = group.features().unwrap();
    assert_eq!(names.len(), values.len());
    names.into_iter().zip(values).collect()
}

fn is_close(a: f64, b: f64) -> bool {
    (a.is_nan() && b.is_nan()) || (a - b).abs() <= 1e-7 * a.abs().max(1.0)
}

#[test]
fn every_metric_gives_degenerate_networks_a_distance_that_is_zero_between_copies() {
    for &(name, kernel) in descriptors::KERNELS.iter().chain(aligned::KERNELS) {
        for directed in [false, true] {
            let all = distances(kernel, &degenerate_networks(), directed);
            assert!(all.iter().all(|distance| (0.0..f64::INFINITY).contains(distance)), "{name}: {all:?}");
            for one in degenerate_networks() {
                assert_eq!(distances(kernel, &[one.clone(), one], directed), [0.0], "{name}");
            }
        }
    }
}

#[test]
fn every_feature_of_a_degenerate_network_is_finite_or_undefined() {
    for group in GROUPS.iter().map(|group| group.name) {
        for network in degenerate_networks() {
            for (name, value) in measure(&network, group) {
                assert!(!value.is_infinite(), "{name} of {:?}", network.graph);
            }
        }
    }
}

#[test]
fn renaming_the_nodes_changes_no_structural_distance() {
    for seed in 0..12 {
        let nodes = 6 + 2 * seed as usize;
        let arcs = random_arcs(nodes, nodes * (1 + seed as usize % 3), false, seed);
        for &(name, kernel) in descriptors::KERNELS {
            let distance =
                distances(kernel, &[network(nodes, &arcs), renamed(nodes, &arcs, seed)], seed % 2 == 0);
            assert!(distance[0] < 1e-12, "{name}, seed {seed}: {distance:?}");
        }
    }
}

#[test]
fn renaming_the_nodes_changes_no_exact_feature() {
    for seed in 0..40 {
        let nodes = 6 + 2 * (seed as usize % 8);
        // The `tangle` group is sampled.
        for group in GROUPS.iter().map(|group| group.name).filter(|&name| name != "tangle") {
            let arcs = random_arcs(nodes, nodes * (1 + seed as usize % 4), group == "bipartite", seed);
            let after = measure(&renamed(nodes, &arcs, seed), group);
            for (name, value) in measure(&network(nodes, &arcs), group) {
                assert!(is_close(value, after[&name]), "{name}, seed {seed}: {value} and {}", after[&name]);
            }
        }
    }
}

#[test]
fn the_unit_of_the_weights_only_rescales_the_strengths_and_weights() {
    let arcs = random_arcs(20, 60, false, 3);
    let plain = measure(&network(20, &arcs), "weighted");
    for unit in [1e-250, 1e-120, 1e120, 1e250] {
        let scaled: Vec<_> = arcs.iter().map(|&(arc, weight)| (arc, weight * unit)).collect();
        for (name, value) in measure(&network(20, &scaled), "weighted") {
            let (kind, summary) = name.split_once('_').unwrap();
            let has_unit = ["strength", "weight"].contains(&kind)
                && !["skew", "variation", "assortativity"].contains(&summary);
            let value = if has_unit { value / unit } else { value };
            assert!(
                is_close(plain[&name], value),
                "{name} in units of {unit:e}: {value}, not {}",
                plain[&name]
            );
        }
    }
}

/// Weights such as p-values, or a Gaussian kernel of distances, span hundreds of powers of ten.
#[test]
fn a_node_whose_links_are_all_tiny_has_a_disparity() {
    let found = measure(&network(5, &[([0, 1], 1.0), ([2, 3], 1e-200), ([3, 4], 1e-200)]), "weighted");
    // Four nodes have one link, and node 3 has two equal ones.
    assert_eq!((found["disparity_mean"], found["disparity_min"], found["disparity_max"]), (0.9, 0.5, 1.0));
}

#[test]
fn a_hub_with_more_pairs_of_neighbours_than_32_bits_hold_is_counted_exactly() {
    const LEAVES: u32 = 93_000;
    let star = network(LEAVES as usize + 1, &unit_weights((1..=LEAVES).map(|leaf| [0, leaf])));
    let wedges = f64::from(LEAVES) * f64::from(LEAVES - 1) / 2.0;
    assert!(wedges > f64::from(u32::MAX));
    assert_eq!(measure(&star, "directed")["triads_021D"], wedges);
    assert!(is_close(measure(&star, "basic")["degree_assortativity"], -1.0));
    // Each orbit of a star takes at most two values, so NetEmd's standardised steps follow from the shares
    // alone.
    let netemd = descriptors::KERNELS.iter().find(|(name, _)| *name == "netemd").unwrap().1;
    let highest = describe(netemd, &star, false).values.into_iter().fold(0.0, f64::max);
    assert!(is_close(highest, f64::from(LEAVES).sqrt()));
}

#[test]
fn a_kernel_that_estimates_its_time_expects_a_denser_graph_to_take_longer() {
    let [sparse, dense] = [100, 1000].map(|arcs| network(60, &random_arcs(60, arcs, false, 0)));
    for &(name, kernel) in
        descriptors::KERNELS.iter().filter(|(name, _)| ["gcd", "netemd", "netsimile"].contains(name))
    {
        let [less, more] = [&sparse, &dense].map(|network| {
            let input =
                Input { network, weighted: false, directed: false, labels: None, tolerance: 0.0, seed: 0 };
            kernel.seconds(input, Control::unwatched()).unwrap()
        });
        assert!(0.0 < less && less < more && more < 0.01, "{name}: {less} and {more}");
    }
}

#[test]
fn the_number_of_threads_changes_no_bit_of_a_distance() {
    let networks: Vec<_> =
        (0..20).map(|seed| network(24, &random_arcs(24, 20 * seed, false, seed as u64))).collect();
    for &(name, kernel) in descriptors::KERNELS.iter().chain(aligned::KERNELS) {
        let with =
            |threads| pool::get(Some(threads)).unwrap().install(|| distances(kernel, &networks, false));
        assert_eq!(with(1), with(3), "{name}");
    }
}
