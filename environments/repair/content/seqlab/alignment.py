"""Pairwise alignment. A gap of n bases costs `opening` + n × `extension`, at the ends too."""

import math


def global_score(a, b, match=2, mismatch=-3, opening=5, extension=2):
    """The best score of an alignment of the whole of both sequences, by Gotoh's method."""

    def edge(length):
        return -opening - extension * length if length else 0

    best, down = [edge(j) for j in range(len(b) + 1)], [-math.inf] * (len(b) + 1)
    for i, base in enumerate(a, 1):
        row, across = [edge(i)], -math.inf
        for j, other in enumerate(b, 1):
            down[j] = max(down[j], best[j] - opening) - extension
            across = max(across, row[-1] - opening) - extension
            row.append(max(best[j - 1] + (match if base == other else mismatch), down[j], across))
        best = row
    return best[-1]


def best_scores(query, references):
    """The query's global score against each reference, with the default costs."""
    return [global_score(query, reference) for reference in references]
