"""Bases and codons."""

import itertools

_COMPLEMENT = str.maketrans("ACGTRYKMSWBDHVN", "TGCAYRMKSWVHDBN")
_RESIDUES = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
CODE = dict(zip(map("".join, itertools.product("TCAG", repeat=3)), _RESIDUES, strict=True))


def reverse_complement(sequence):
    """The other strand, from 5' to 3'. IUPAC's codes for several bases are allowed."""
    return sequence.translate(_COMPLEMENT)[::-1]


def translate(sequence):
    """By the standard code, with * for a stop and X for an ambiguous codon. A last partial codon is dropped."""
    return "".join(CODE.get(sequence[i : i + 3], "X") for i in range(0, len(sequence) - 2, 3))
