"""Allele counts."""


def counts(site):
    """[copies of the alternative allele, chromosomes called]."""
    called = [genotype for genotype in site if genotype >= 0]
    return [sum(called), 2 * len(called)]


def frequency(site):
    """The alternative allele's frequency."""
    copies, chromosomes = counts(site)
    return copies / chromosomes
