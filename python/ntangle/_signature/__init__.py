"""Signatures: their options, how they are computed, kept and searched, and collections of them."""

from ntangle._signature.collection import Signatures, load
from ntangle._signature.compute import signature, signatures
from ntangle._signature.gathering import gather, open_inputs
from ntangle._signature.options import Ensemble, Options, Statistic, options_for
from ntangle._signature.single import Signature
from ntangle._signature.table import SignatureTable

__all__ = [
    "Ensemble",
    "Options",
    "Signature",
    "SignatureTable",
    "Signatures",
    "Statistic",
    "gather",
    "load",
    "open_inputs",
    "options_for",
    "signature",
    "signatures",
]
