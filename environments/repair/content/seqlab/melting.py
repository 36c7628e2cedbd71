"""Duplex stability in 1 M sodium, by nearest neighbours. Enthalpy is in kcal/mol, and entropy in cal/(mol K)."""

import math

from .alphabet import reverse_complement

GAS_CONSTANT = 1.9872
_STACKS = {
    "AA": (-7.9, -22.2),
    "AT": (-7.2, -20.4),
    "TA": (-7.2, -21.3),
    "CA": (-8.5, -22.7),
    "GT": (-8.4, -22.4),
    "CT": (-7.8, -21.0),
    "GA": (-8.2, -22.2),
    "CG": (-10.6, -27.2),
    "GC": (-9.8, -24.4),
    "GG": (-8.0, -19.9),
}
_ENDS = {"A": (2.3, 4.1), "T": (2.3, 4.1), "G": (0.1, -2.8), "C": (0.1, -2.8)}


def formation(sequence):
    """[enthalpy, entropy] of forming a duplex, for a sequence that is not its own complement."""
    pairs = [sequence[i : i + 2] for i in range(len(sequence) - 1)]
    terms = [_STACKS.get(pair) or _STACKS[reverse_complement(pair)] for pair in pairs]
    terms += [_ENDS[sequence[0]], _ENDS[sequence[-1]]]
    return [sum(h for h, _ in terms), sum(s for _, s in terms)]


def melting_point(sequence, nanomolar=250):
    """The Celsius temperature at which half is duplex. `nanomolar` is the total of both strands, in equal amounts."""
    enthalpy, entropy = formation(sequence)
    return 1000 * enthalpy / (entropy + GAS_CONSTANT * math.log(nanomolar * 1e-9 / 4)) - 273.15
