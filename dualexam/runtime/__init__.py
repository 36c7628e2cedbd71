"""Plans a run and plays its episodes: from a request, through the loops that drive an episode, to the store."""
