"""Phred qualities, as in FASTQ."""

import math


def scores(text, offset=33):
    """Each base's Phred score."""
    return [ord(character) - offset for character in text]


def read_quality(text, offset=33):
    """The Phred score of the chance that a base, drawn at random from the read, is wrong."""
    values = scores(text, offset)
    return -10 * math.log10(math.fsum(10 ** (-value / 10) for value in values) / len(values))


def yield_above(reads, least, offset=33):
    """The number of bases in those reads, given as quality strings, whose read quality is at least `least`."""
    return sum(len(text) for text in reads if read_quality(text, offset) >= least)
