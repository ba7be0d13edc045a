"""The growth sampler beside the plain scalar sampler, on one thread.

python benches/growth.py DATA_FOLDER [NETWORK_FILE...]

The plain sampler is ``baseline/yardstick.py``, which must lie beside the data folder. Each row gives the
time of a whole ``nt.signature`` call and its ratio to the plain sampler's. Files that are named replace the
default networks, none of which the sampler was tuned on.
"""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType

import networkx as nx

import ntangle as nt
from timing import in_turns, plain_sampler, ratio

FILES = [
    "formats/gml/lesmiserables.gml",
    "families/foodweb/Everglades.paj",
    "formats/graphml/football.graphml",
    "facebook/Swarthmore42.mat",
    "facebook/Smith60.mat",
    "families/internet/AS-oregon-2.txt.gz",
    "families/software/linux.txt.gz",
    "families/coauthorship/ca-AstroPh-lcc.txt.gz",
    "families/coauthorship/ca-GrQc.txt.gz",
    "families/protein/BioGrid-Arabidopsis-Thaliana-Columbia.txt.gz",
    "families/protein/Yeast.txt.gz",
    "families/road/minnesota.txt.gz",
    "families/power/bcspwr10.mtx",
]
MEAN_TARGET, ROW_TARGET = 4, 2


def speedups(yardstick: ModuleType, name: str, network: nt.Network) -> list[float]:
    """Prints a row for each largest size, after checking that the two samplers agree there."""
    matrix = yardstick.adjacency(network.to_rustworkx().edge_list(), network.num_nodes)
    found = []
    for largest, walks in yardstick.WALKS.items():
        if largest > network.num_nodes // 2:
            continue
        ours = partial(nt.signature, network, sizes=range(3, largest + 1), samples=walks, threads=1)
        plain = partial(yardstick.grow, matrix, largest, walks)
        counts = plain()[largest]
        gap = yardstick.ks(enumerate(counts), ours().histogram(largest).items())
        # Two samples of one distribution are this far apart less than once in a million.
        if gap > 4 / counts.sum() ** 0.5:
            sys.exit(f"{name}: the samplers disagree at n = {largest} (KS {gap:.3f})")
        our_time, plain_time = in_turns(ours, plain, runs=3)
        row = f"{name[:24]}, n = {largest}, {our_time / walks / (largest - 1) * 1e9:.0f} ns a step"
        found.append(ratio(row, our_time, "plain sampler", plain_time, ROW_TARGET))
    return found


def main(data: Path, files: list[Path]) -> None:
    if (yardstick := plain_sampler(data)) is None:
        return
    graphs = {path.name.split(".")[0]: path for path in files or [data / name for name in FILES]}
    networks = {name: nt.network(path) for name, path in graphs.items()}
    if not files:
        mesh = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(80, 160))
        networks["triangular mesh"] = nt.network(mesh)
    found = [times for name, network in networks.items() for times in speedups(yardstick, name, network)]
    mean, worst = geometric_mean(found), min(found)
    print(f"geometric mean {mean:.1f}x (target {MEAN_TARGET}x), worst {worst:.1f}x (target {ROW_TARGET}x)")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
