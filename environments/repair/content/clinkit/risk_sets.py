"""Who was at risk when. A record is [time, died], and a censoring comes after the deaths at its time."""


def death_times(records):
    """The distinct times of death, rising."""
    return sorted({time for time, died in records if died})


def counts_at(records, when):
    """[the number at risk, the number of deaths] at a time."""
    deaths = sum(1 for time, died in records if died and time == when)
    return [sum(1 for time, _ in records if time >= when), deaths]
