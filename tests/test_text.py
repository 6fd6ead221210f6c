from voicedialer.text import fold, printable


def test_folding_keeps_only_plain_words():
    assert fold("  Łukasz O\u2019Kerr-Weiß, Jr.") == "lukasz okerr weiss jr"


def test_control_characters_never_reach_a_terminal():
    assert printable("Ann\x1b[2J\u202eLee") == "Ann [2J Lee"
