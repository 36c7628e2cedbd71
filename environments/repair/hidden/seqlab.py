"""The hidden tests of `seqlab`, a package for DNA sequences."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.optimize import brentq

from ..calls import HiddenCall, between, call

_CODONS = {"ATG": "M", "GCT": "A", "AAA": "K", "TGG": "W", "GAC": "D", "CAT": "H", "TTC": "F", "CGA": "R", "TAA": "*"}
_PAIRED = dict(zip("ATCGRKBN", "TAGCYMVN", strict=True))


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""

    def bases(count: int, letters: str = "ACGT") -> str:
        return "".join(rng.choice(list(letters), count))

    def reverse_complement(sequence: str) -> str:
        return "".join(_PAIRED[base] for base in reversed(sequence))

    codons, mixed = rng.permutation(list(_CODONS)).tolist(), bases(20, "".join(_PAIRED))
    coding, protein = "".join(codons), "".join(_CODONS[codon] for codon in codons)
    yield call("alphabet.reverse_complement", [mixed], reverse_complement(mixed))
    yield call("alphabet.translate", [f"{coding}ANGC"], f"{protein}X")
    genome, exons = f"{bases(4)}C{coding[:10]}{bases(9)}{coding[10:]}{bases(5)}", [[25, 41], [5, 15]]
    other: list[list[int]] = [[int(rng.integers(1, 5)), 5], rng.integers([9, 26], [14, 36]).tolist(), [42, 44]]
    for strand, gene in {
        "+": (genome, exons),
        "-": (reverse_complement(genome), [[47 - b, 47 - a] for a, b in exons]),
    }.items():
        yield call(f"features.spliced: {strand}", [*gene, strand], f"C{coding}")
        yield call(f"features.protein: {strand}", [*gene, strand, 1], protein)
    covered = [{place for a, b in each for place in range(a, b + 1)} for each in (exons, other)]
    yield call("features.shared_bases", [exons, other], len(covered[0] & covered[1]))

    phred = [np.r_[rng.integers(30, 41, rng.integers(9, 20)), [2] * poor] for poor in (0, 2, 0, 1)]
    old, new = (["".join(chr(int(q) + offset) for q in read) for read in phred] for offset in (64, 33))
    yield call("quality.scores", [old[1], 64], phred[1])
    yield call("quality.read_quality", [old[1], 64], -10 * np.log10(np.mean(0.1 ** (phred[1] / 10))))
    yield call("quality.yield_above", [new, 20], len(new[0]) + len(new[2]))

    whole = bases(18)
    inner, references = whole[:7] + whole[10:], [whole, f"{whole[4:]}AC", bases(12)]
    yield call("alignment.global_score: inner gap", [whole, inner], _score(whole, inner, 5))
    yield call("alignment.global_score: end gap", [whole, whole[5:], 2, -3, 4], _score(whole, whole[5:], 4))
    yield call("alignment.best_scores", [whole[4:], references], [_score(whole[4:], each, 5) for each in references])

    a, g, total = int(rng.integers(6, 12)), int(rng.integers(5, 10)), between(rng, 100, 900)
    enthalpy, entropy = -7.9 * (a - 1) - 7.8 - 8 * (g - 1) + 2.4, -22.2 * (a - 1) - 21 - 19.9 * (g - 1) + 1.3

    def over_half(celsius: float) -> float:
        """Return the log of the equilibrium constant over [duplex] / [strand]^2, with each a quarter of the total."""
        quarter = total * 1e-9 / 4
        return float((entropy - 1000 * enthalpy / (celsius + 273.15)) / 1.9872 - np.log(quarter / quarter**2))

    yield call("melting.formation", ["C" * g + "T" * a], [enthalpy, entropy])
    yield call("melting.melting_point", ["A" * a + "G" * g, total], brentq(over_half, 0, 100))


def _score(a: str, b: str, opening: int) -> int:
    """Return the best global alignment score, by trying gaps of every length."""

    @cache
    def best(i: int, j: int) -> int:
        options = [best(i - n, j) - opening - 2 * n for n in range(1, i + 1)]
        options += [best(i, j - n) - opening - 2 * n for n in range(1, j + 1)]
        if i and j:
            options.append(best(i - 1, j - 1) + (2 if a[i - 1] == b[j - 1] else -3))
        return max(options, default=0)

    return best(len(a), len(b))
