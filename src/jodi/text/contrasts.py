"""English words that exclude one another: opposites, and members of small closed sets.

Encoders place such words close together, so a swap among them needs evidence of its own.
"""

from collections.abc import Mapping, Sequence

# For a folded word, the words that would be wrong in its place.
Contrasts = Mapping[str, Sequence[str]]

_OPPOSITES = """
good/bad better/worse best/worst big/small large/small larger/smaller largest/smallest high/low
higher/lower highest/lowest long/short longer/shorter hot/cold warm/cold new/old young/old rich/poor
strong/weak fast/slow quickly/slowly early/late earlier/later easy/difficult easy/hard heavy/light
happy/sad safe/dangerous true/false right/wrong right/left cheap/expensive full/empty clean/dirty
wet/dry alive/dead sick/healthy public/private positive/negative legal/illegal possible/impossible
guilty/innocent same/different similar/different major/minor maximum/minimum majority/minority
more/less more/fewer most/least many/few always/never often/rarely common/rare first/last next/previous
before/after above/below inside/outside internal/external near/far up/down top/bottom upper/lower
open/closed open/close opened/closed start/end started/ended start/stop started/stopped begin/end
began/ended beginning/end win/lose won/lost wins/loses winning/losing victory/defeat success/failure
succeeded/failed buy/sell bought/sold give/take gave/took come/go came/went coming/going sent/received
love/hate loved/hated loves/hates remember/forget accept/reject accepted/rejected allow/forbid
allowed/banned agree/disagree support/oppose supported/opposed confirmed/denied increase/decrease
increased/decreased increasing/decreasing increases/decreases increase/reduce increased/reduced
rise/fall rose/fell rising/falling add/remove added/removed include/exclude import/export profit/loss
born/died birth/death life/death live/die war/peace friend/enemy friends/enemies attack/defence
question/answer asked/answered laugh/cry sit/stand arrived/left arrested/released built/destroyed
past/future ancient/modern urban/rural city/village domestic/foreign national/international
day/night morning/evening today/yesterday today/tomorrow summer/winter man/woman men/women boy/girl
boys/girls male/female husband/wife father/mother son/daughter brother/sister king/queen mild/severe
safe/unsafe known/unknown able/unable likely/unlikely clear/unclear necessary/unnecessary usual/unusual
fair/unfair available/unavailable successful/unsuccessful effective/ineffective correct/incorrect
honest/dishonest like/dislike direct/indirect formal/informal useful/useless harmful/harmless
grew/shrank grow/shrink improved/worsened gained/lost found/lost passed/failed praised/criticised
entered/left enter/leave forward/backward inside/out thick/thin wide/narrow deep/shallow soft/hard
"""
_CLOSED_SETS = """
monday/tuesday/wednesday/thursday/friday/saturday/sunday
january/february/april/june/july/august/september/october/november/december
north/south/east/west northern/southern/eastern/western red/blue/green/yellow/black/white
minute/hour/day/week/month/year minutes/hours/days/weeks/months/years
"""


def _contrasts() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for group in (_OPPOSITES + _CLOSED_SETS).split():
        members = group.split("/")
        for word in members:
            table[word] = (*table.get(word, ()), *(other for other in members if other != word))
    return table


CONTRASTS = _contrasts()
