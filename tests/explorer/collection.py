"""The games that the explorer is tested on. Each board size is a collection of its own."""

HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"

# Game 0 has the nodes 0 to 6.
SMALL = f"""
(;SZ[9]PB[<b>Ana</b>]PW[Bo]DT[1990]RE[B+R];B[gc]C[{HOSTILE}]LB[aa:<i>]
  (;W[cg];B[gg];W[cc])(;W[ee]C[Bold.];B[ge]))
(;SZ[9]PB[Cy]PW[Di]DT[2005]RE[W+1];B[gc];W[cg];B[cc];W[hc])
(;SZ[9]PB[Ed]PW[Flo]RE[W+R];B[ee];W[cc];B[gc])
"""

# Game 3. Its two comments on the first move put their A on different points, and neither is where play went on.
REVIEWED = f"""
(;SZ[11]PB[Pupil]PW[Teacher]C[{"Hello, and have a good game. " * 200}];B[hd]C[Better at A.]LB[cd:A]
  ;W[dh]TR[hd]LB[ff:B](;B[hh];W[dd];B[ff];W[fh]C[A quiet ending.])(;B[cc]C[Or here.];W[dc](;B[cd];W[de])(;B[dd])))
(;SZ[11]PB[Other]PW[Teacher];B[hd]C[Now A is big.]LB[hi:A];W[dh];B[ee])
"""

# In the top left, after B[bb] W[cb], White plays on. The second game has it in another corner and in other colours.
CORNER = """
(;SZ[7]PB[Gil]PW[Hana];B[bb];W[cb];B[ff];W[bc];B[ee];W[fe])
(;SZ[7]PB[Ivo]PW[Jun]DT[2020];W[ff];B[ef];W[bb];B[fe];W[cc];B[dd])
"""

# White retakes a ko at once. In the second game the stone on A5 is captured, and Black plays there again.
IRREGULAR = """
(;SZ[5x4];B[ba];W[ca];B[ab];W[db];B[bc];W[cc];B[ed];W[bb];B[cb];W[bb])
(;SZ[5]AB[aa][ab]AW[ba][bb];W[ac];B[aa])
"""

NAMES = ["Kim Arin", "Kim Arina", "Lou Bel", "Mo Cé"]


def openings():
    """Ninety 19x19 games from 1991 on that start Q16 D4. The third move is Q3 at first, and later Q4 or R4."""
    for number in range(90):
        third = ["pq", "pp", "qp"][number // 30]
        rest = [f"{'WB'[at % 2]}[{chr(97 + at % 19)}{chr(103 + at // 19)}]" for at in range(60 + number % 30)]
        players = f"PB[{NAMES[number % 4]}]PW[{NAMES[(number + 1) % 4]}]BR[{1 + number % 9}p]WR[{1 + number % 9}p]"
        result = "B+R" if number % 3 else "W+R"
        yield f"(;SZ[19]{players}DT[{1991 + number // 3}]RE[{result}];B[pd];W[dp];B[{third}];{';'.join(rest)})"


def lizzie(to_play, *candidates):
    """A node's analysis, from the engine's moves with Black's lead after each, the best first."""
    side = 1 if to_play == "B" else -1
    moves = [f"move {name} visits 9 winrate 5000 scoreMean {side * lead} pv {name}" for name, lead in candidates]
    return f"LZ[KataGo 50.0 18 {' info '.join(moves)}]"


# Game 99. White's second move loses 4 points, and Black's third 6. On the empty board, C3 is a twin of the played F6.
ANALYSED = f"""
(;SZ[8]KM[6.5]PB[Ren]PW[Sol]RE[W+R]{lizzie("B", ("C3", 1), ("D4", 0.5))}
  ;B[fc]{lizzie("W", ("C3", 1))};W[cf]{lizzie("B", ("F3", 1))};B[ff]{lizzie("W", ("C6", 1))}
  ;W[aa]{lizzie("B", ("C6", 5))};B[hh]{lizzie("W", ("C6", -1))};W[cc]{lizzie("B", ("D4", -1))})
"""

# Game 100.
MARKED = """
(;SZ[10]PB[Tam]PW[Uma];B[cc];W[hh]N[The first step];B[ch]BM[2]BL[31];W[hc]DD[aa:bb]LB[ee:Much too long]
  (;B[ee]N[Calm];W[dd]DD[]C[Counted as marked.]TB[aa:ba]TW[jj])(;B[ff]N[Wild]V[-3.5]))
"""

# Games 101 and 102 are two records of one game.
TWICE = ";".join(f"{'BW'[at % 2]}[{chr(97 + at % 12)}{chr(99 + 3 * (at // 12))}]" for at in range(36))
COPIES = f"""
(;SZ[12]PB[Val]PW[Wen]DT[2001-02-03]RE[B+R];{TWICE}C[The first record.])
(;SZ[12]PB[Val]PW[Wen]DT[2001-02-03]RE[B+R]EV[A second source];{TWICE}C[The second record.])
"""

# From game 103 on. D10, F11 and C8 come about in two orders. Xan twice answers D10 with C11, which nobody else does,
# and has two handicap games, of which only one has the usual stones.
ORDERS = """
(;SZ[13]PB[Yul]PW[Zed];B[dd];W[fc];B[cf];W[jj])
(;SZ[13]PB[Zed]PW[Yul];B[dd];W[fc];B[cf];W[db];B[kk])
(;SZ[13]PB[Yul]PW[Zed];B[dd];W[jj];B[cf];W[fc];B[fd])
(;SZ[13]PB[Yul]PW[Xan Quill]DT[2010]RE[W+R];B[dd];W[cc];B[dc])
(;SZ[13]PB[Zed]PW[Xan Quill]DT[2011]RE[B+R];B[dd];W[cc];B[cd])
(;SZ[13]PB[Xan Quill]PW[Zed]DT[2012]RE[B+R]HA[2]AB[dj][jd];W[jj])
(;SZ[13]PB[Xan Quill]PW[Yul]DT[2013]RE[B+R]HA[2]AB[gg][ck];W[jj])
"""

GAMES = SMALL + REVIEWED + CORNER + IRREGULAR + "\n".join(openings()) + ANALYSED + MARKED + COPIES + ORDERS
