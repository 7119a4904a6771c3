import re


def test_a_game_played_to_the_win(run):
    text = run("play 617 --windows", run("solve 617 --windows").stdout).stdout
    assert "The game is won." in text
    assert "Went home: " in text
    run("check 617 - --windows --require-win", text.rpartition(": ")[2])


def test_mistakes_cost_nothing(run):
    text = run("play 617", b"undo\nwhat\n\xff\n\n1a 2a 3b\nHELP\nquit\n4d\n").stdout
    assert "no move to take back" in text
    assert "'what'" in text
    assert "2a is illegal. Cell a already holds" in text
    assert text.endswith("You played 1 move: 1a\n")


def test_undo_reaches_the_moves_given_at_the_start(run):
    text = run("play 617 1a 2b", "3c\nundo\nu\n").stdout
    assert re.findall(r"Took back (\w+)", text) == ["3c", "2b"]
    assert text.endswith("You played 1 move: 1a\n")


def test_hint_and_moves(run):
    text = run("play 617 1a", "hint\nmoves\n").stdout
    assert run("hint 617 1a").stdout in text
    assert " ".join(line.split()[0] for line in run("moves 617 1a").stdout.splitlines()) in text


def test_par(run):
    assert "Solvable in 73 moves, and no fewer.\n" in run("play 3 --supermove single-card", "par\n").stdout
    assert "Unsolvable" in run("play 1 3a 6d 2b 5c", "par\n", status=1).stdout


def test_it_offers_to_finish_once_all_the_cards_can_go_home(run):
    assert "alone do not win yet" in run("play 617", "finish\n").stdout
    *moves, last = re.sub(r"( \wh)+$", "", " ".join(run("solve 617").stdout.splitlines()[1:])).split()
    before, _, after = run(f"play 617 {' '.join(moves)}", f"{last}\nfinish\n").stdout.partition("> ")
    assert "type finish" not in before
    assert "type finish" in after
    assert "The game is won." in after


def test_without_a_game_it_picks_a_winnable_deal(run):
    """Only about one deal in five can be won with one cell."""
    numbers = {run("play --cells 1", "").stdout.split()[1] for _ in range(5)}
    assert len(numbers) > 1
    for number in numbers:
        run(f"solve {number} --cells 1")
