"""Genes on a genome. An exon is [start, end] as in GFF: on the forward strand, from 1, with both ends included."""

from .alphabet import reverse_complement, translate


def spliced(genome, exons, strand):
    """The transcript, as DNA from 5' to 3'. The exons may come in any order, and `strand` is "+" or "-"."""
    pieces = [genome[start - 1 : end] for start, end in sorted(exons)]
    if strand == "-":
        return reverse_complement("".join(pieces))
    return "".join(pieces)


def protein(genome, exons, strand, phase=0):
    """The transcript's translation, after its first `phase` bases are skipped."""
    return translate(spliced(genome, exons, strand)[phase:])


def shared_bases(first, second):
    """The number of positions that lie in an exon of each of two transcripts."""
    return sum(max(0, min(end, last) - max(start, begin) + 1) for start, end in first for begin, last in second)
