cancellation:
  report: Arrival times lose most of their digits, or vanish, when the acceleration is very slight.
  shown_by: "models.arrival_time: slight"
  file: roots.py
  right: "    q = -(b + math.copysign(root, b)) / 2\n    return sorted([q / a, c / q])"
  wrong: "    return sorted([(-b - root) / (2 * a), (-b + root) / (2 * a)])"
end-slope:
  report: The area under a sampled curve gets worse, not better, when we supply the exact slopes at its ends.
  shown_by: "splines.area: clamped"
  file: splines.py
  right: 6 * (slopes[1] - chords[-1])
  wrong: 6 * (chords[-1] - slopes[1])
stage-time:
  report: The oscillator is slightly off, and doubling the steps only halves the error.
  shown_by: "models.oscillator: driven"
  file: stepping.py
  right: k4 = derivative(t + h,
  wrong: k4 = derivative(t + h / 2,
merged-moment:
  report: The skewness of a data set depends on how it was cut into chunks.
  shown_by: moments.skewness
  file: moments.py
  right: (na * m2b - nb * m2a)
  wrong: (nb * m2b - na * m2a)
