# What `dualexam audit graders --frames 500 --seed 100` counted. Measure again when the probes or a scene change.
reader: probes/2
scenarios: {}
