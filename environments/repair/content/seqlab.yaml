exon-order:
  report: About half of the genes with introns translate to nonsense.
  shown_by: "features.protein: -"
  file: features.py
  right: reverse_complement("".join(pieces))
  wrong: '"".join(map(reverse_complement, pieces))'
closed-intervals:
  report: Two annotations of one genome seem to share a little less than they do.
  shown_by: features.shared_bases
  file: features.py
  right: max(start, begin) + 1)
  wrong: max(start, begin))
mean-of-logs:
  report: Reads with a stretch of very poor bases get through the quality filter.
  shown_by: quality.yield_above
  file: quality.py
  right: -10 * math.log10(math.fsum(10 ** (-value / 10) for value in values) / len(values))
  wrong: math.fsum(values) / len(values)
end-gaps:
  report: Some truncated queries score higher against their references than another aligner says they can.
  shown_by: alignment.best_scores
  file: alignment.py
  right: return -opening - extension * length if length else 0
  wrong: return -extension * length
strand-concentration:
  report: Predicted melting points are one or two degrees above those of other tools with the same parameters.
  shown_by: melting.melting_point
  file: melting.py
  right: nanomolar * 1e-9 / 4)
  wrong: nanomolar * 1e-9 / 2)
