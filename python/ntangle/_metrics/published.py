"""The published distances between any two networks, with their authors' defaults.

Nodes and edges alone do not tell how long these take, so each kernel makes its own estimate and refuses a
network that would take hours.
"""

from __future__ import annotations

import math

from ntangle._metrics.metric import Metric

PORTRAIT = Metric(
    name="portrait",
    label="portrait",
    part="portrait",
    error="exact",
    highest=1.0,
    triangle=False,
    methods=(
        "Networks were compared by portrait divergence: the Jensen-Shannon divergence, in base 2, between "
        "their joint distributions of path length and of the number of nodes at that distance."
    ),
    citation=(
        "Bagrow and Bollt (2019), An information-theoretic, all-scales approach to comparing networks, "
        "Applied Network Science 4, 45"
    ),
    weights="cuts",
    directed=False,
)

GCD = Metric(
    name="gcd",
    label="GCD-11",
    part="gcd",
    error="exact",
    # Each of the 78 correlations of the directed form, or 55 of the plain one, can differ by 2.
    highest=2 * math.sqrt(78),
    triangle=True,
    methods=(
        "Networks were compared by the graphlet correlation distance (GCD-11): the Euclidean distance "
        "between their Spearman correlations among the 11 non-redundant orbits of up to four nodes."
    ),
    citation=(
        "Yaveroglu et al. (2014), Revealing the hidden language of complex networks, "
        "Scientific Reports 4, 4547"
    ),
    weights="cuts",
    directed=True,
    directed_label="DGCD-13",
    directed_methods=(
        "Networks were compared by the directed graphlet correlation distance (DGCD-13): the Euclidean "
        "distance between their Spearman correlations among the 13 directed orbits of up to three nodes."
    ),
    directed_citation=(
        "Sarajlic, Malod-Dognin, Yaveroglu and Przulj (2016), Graphlet-based characterization of directed "
        "networks, Scientific Reports 6, 35098"
    ),
)

NETEMD = Metric(
    name="netemd",
    label="NetEmd",
    part="netemd",
    error="exact",
    # Two quantile functions of unit variance cannot be negatively correlated.
    highest=math.sqrt(2),
    triangle=True,
    methods=(
        "Networks were compared by NetEmd: the earth mover's distance between their distributions of an "
        "orbit's counts, unsmoothed, scaled to unit variance and best shifted, averaged over the 15 orbits "
        "of up to four nodes."
    ),
    citation=(
        "Wegner, Ospina-Forero, Gaunt, Deane and Reinert (2018), Identifying networks with common "
        "organizational principles, Journal of Complex Networks, doi:10.1093/comnet/cny003"
    ),
    weights="cuts",
    directed=False,
    # Each step of a quantile function is merged, and then takes part in finding a median.
    pair_seconds=lambda length: 1e-8 * length,
)

NETSIMILE = Metric(
    name="netsimile",
    label="NetSimile",
    part="netsimile",
    error="exact",
    # Each of the 35 terms of the Canberra distance is at most 1.
    highest=35.0,
    triangle=True,
    methods=(
        "Networks were compared by NetSimile: the Canberra distance between their medians, means, standard "
        "deviations, skewnesses and excess kurtoses of seven features of each node and its egonet."
    ),
    citation=(
        "Berlingerio, Koutra, Eliassi-Rad and Faloutsos (2012), NetSimile: a scalable approach to "
        "size-independent network similarity, arXiv:1209.2684"
    ),
    weights="cuts",
    directed=False,
)

NETLSD = Metric(
    name="netlsd",
    label="NetLSD",
    part="netlsd",
    error="bounded",
    # Each of the 250 values of a heat trace lies between 0 and 1.
    highest=math.sqrt(250),
    triangle=True,
    methods=(
        "Networks were compared by NetLSD: the Euclidean distance between the heat traces of their "
        "normalised Laplacians, divided by the number of nodes, at 250 times from 0.01 to 100. Above 1,024 "
        "nodes a trace may be estimated from random probes, to within the tolerance."
    ),
    citation=(
        "Tsitsulin, Mottin, Karras, Bronstein and Mueller (2018), NetLSD: hearing the shape of a graph, "
        "Proceedings of KDD"
    ),
    options=("tolerance",),
    weights="cuts",
    directed=False,
    pair_seconds=lambda length: 2e-10 * length,
)

WEISFEILER_LEHMAN = Metric(
    name="wl",
    label="Weisfeiler-Lehman",
    part="wl",
    error="exact",
    highest=math.sqrt(2),
    triangle=True,
    methods=(
        "Networks were compared by the distance of the normalised Weisfeiler-Lehman subtree kernel, with "
        "five rounds of refinement that start from the chosen node attribute or else from the degrees."
    ),
    citation=(
        "Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt (2011), Weisfeiler-Lehman graph "
        "kernels, Journal of Machine Learning Research 12, 2539-2561"
    ),
    options=("node_attribute",),
    weights="cuts",
    directed=False,
    # A pair pays only for the colours that it shares, and few are shared after the first rounds.
    pair_seconds=lambda length: 1e-10 * length,
)

METRICS = (PORTRAIT, GCD, NETEMD, NETSIMILE, NETLSD, WEISFEILER_LEHMAN)
