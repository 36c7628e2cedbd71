"""Population genetics of diploids, at sites with two alleles.

A site is a list of genotypes: each individual's copies of the alternative allele, or -1 where it was not called.
"""
