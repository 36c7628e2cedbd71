# Your own harness. It is started for each case, and plays it through an MCP server.
name: harness
agent:
  provider: command
  model: python my_harness.py --mcp {url} --task {prompt}
  log: harness.log
concurrency: 4
