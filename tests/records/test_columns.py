import json

import pytest

from stream_pefhc.errors import InputError

A, B, C = "Ferry fares rise in May", "Quarry blast hurts two workers", "Mayor quits over land deal"
BODY = "The operator blamed the price of fuel and said that season tickets would stay as they are."
DAY = 1706745600.0


def table(header, *rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in (header, *rows) if row)


@pytest.mark.parametrize(
    ("header", "texts"),
    [
        (("Datum", "Überschrift"), ("Fährpreise steigen im Mai", "Bürgermeister tritt zurück")),
        (("DATA", "Título"), ("Tarifas sobem em maio", "Prefeito renuncia ao cargo")),
        (("日期", "标题"), ("渡轮票价五月上涨", "市长因土地交易辞职")),
        (("дата", "заголовок"), ("Паромы подорожают в мае", "Мэр ушёл в отставку")),
        (("tarehe", "kichwa"), ("Nauli za feri zapanda Mei", "Meya ajiuzulu kwa kashfa")),
        (("ថ្ងៃ", "ចំណងជើង"), ("តម្លៃសាឡាងឡើងថ្លៃ", "អភិបាលក្រុងលាលែង")),
        (("t.created_at", "t.full_text"), (A, B)),
        (("story_date", "story_headline"), (A, B)),
        (("itemPubDate", "itemTitle"), (A, B)),
        (("when", "title_en"), (A, B)),
        ((0, 1), (A, B)),
        ((), (A, B)),
    ],
)
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.txt", "\t"), ("a", "|")])
def test_text_and_time_are_found_whatever_the_header(read, header, texts, name, delimiter):
    rows = zip(("2024-02-01", "2024-02-02"), texts, strict=True)
    found = read(table(header, *rows, delimiter=delimiter), name)
    assert found.each("text") == list(texts)
    assert found.each("time") == [DAY, DAY + 86_400]


def test_a_prefix_does_not_lend_the_authors_id_to_the_post(read):
    header = ("user.id", "user.description", "post.id", "post.text")
    (record,) = read(table(header, (7, "Writes about boats and trains", 12, A)), "a.csv")
    assert (record.id, record.text) == ("12", A)


def test_a_table_without_a_header_gives_ids_times_and_whole_texts(read):
    texts = [A, f"{B} | Harbour Post", f'"No comment": {C}', '"Cut short and so on']
    rows = [(8 * 10**17 + n, f"Thu Feb 01 00:0{n}:00 +0000 2024", t) for n, t in enumerate(texts)]
    found = read(table((), *rows, delimiter="|"), "a.txt")
    assert found.each("text") == texts
    assert (found[1].id, found[1].time) == ("800000000000000001", DAY + 60)
    assert found.notes.summary() == [
        "Read text from 'column_3', id from 'column_1', time from 'column_2'"
    ]


@pytest.mark.parametrize("labels", [(0, 1, 0), ("tweet", "news", "tweet"), ("a", "b", "c")])
def test_a_label_is_neither_a_header_nor_an_id(read, labels):
    found = read(table((), *zip(labels, (A, B, C), strict=True), delimiter="\t"), "a.tsv")
    assert found.each("text") == [A, B, C]
    assert found.each("id") == ["a.tsv:1", "a.tsv:2", "a.tsv:3"]


@pytest.mark.parametrize(
    "lines",
    [
        ["1,200 flee the fires", "3,400 lose their power", "12,000 sign the petition"],
        [f"{A} | Harbour Post", f"{B} | The Daily Ledger", f"{C} | Harbour Post"],
        ["In 2023, fares rose twice", "In 2024, they rose again", "In 2025, they will not"],
        [f"{A}, operator says", f"{B}; one is critical", f"{C}, aides say"],
    ],
)
def test_headlines_with_delimiters_stay_whole(read, lines):
    assert read("\n".join(lines), "a.txt").each("text") == lines


def test_a_csv_of_one_column_needs_no_header(read):
    assert read(f'{A}\n"{B}, one badly"\n{C}\n', "a.csv").each("text") == [A, f"{B}, one badly", C]
    assert read(f"habari\n{A}\n{B}\n", "a.csv").each("text") == [A, B]


@pytest.mark.parametrize("header", [(), ("n", "left", "right"), ("id", "title", "text")])
def test_a_column_by_its_number(read, header):
    found = read(table(header, (3, A, B), (2, C, A)), "a.csv", text_field="3", id_field="1")
    assert [(record.id, record.text) for record in found] == [("3", B), ("2", A)]


def test_real_doubt_lists_the_candidates_and_the_flag(read):
    with pytest.raises(InputError, match=f"--text-field 2 for 'old' .'{A}'., or --text-field 3"):
        read(table(("n", "old", "new"), (1, A, B), (2, C, A)), "a.csv")


@pytest.mark.parametrize(
    "header", [("Text", "Title"), ("full_text", "headline"), ("texte", "titre"), ("x", "y"), ()]
)
def test_a_headline_is_judged_and_not_its_body(read, header):
    assert read(table(header, (BODY, A), (BODY, B)), "a.csv").each("text") == [A, B]
    if len("".join(header)) > 2:
        posts = [dict(zip(header, row, strict=True)) for row in ((BODY, A), (B, None))]
        assert read(json.dumps(posts), "a.json").each("text") == [A, B]


def test_a_title_that_is_no_headline_is_passed_over(read):
    assert read(table(("title", "text"), ("Dr", A), ("Dr", B)), "a.csv").each("text") == [A, B]
    assert read(json.dumps({"title": "Opinion", "text": A}), "a.json").each("text") == [A]
    thread = table(("title", "text"), *((C, f"Reply number {n} here") for n in range(30)))
    assert read(thread, "a.csv")[0].text == "Reply number 0 here"


def test_documents_are_split_and_not_their_headlines(read):
    found = read(table(("title", "text"), (A, BODY)), "a.csv", split_sentences=True)
    assert found.each("text") == [BODY]


def test_an_id_column_that_names_authors_is_not_the_id(read):
    found = read(table(("id", "text"), *((n % 3, f"{A} {n}") for n in range(30))), "a.csv")
    assert len(set(found.each("id"))) == 30


def test_a_rounded_id_or_a_bad_time_does_not_cost_the_record(read):
    rows = [("2.03441E+17", A, "soon"), ("2.03441E+17", B, "01/02/2024"), (5, C, "2024-02-01")]
    found = read(table(("id", "text", "time"), *rows), "a.csv")
    assert [(r.id, r.time) for r in found] == [("a.csv:2", None), ("a.csv:3", None), ("5", DAY)]
    assert [line.partition(": ")[0] for line in found.said] == ["a.csv:2", "a.csv:2"]
    assert list(found.notes.faults.values()) == [2, 2]


def test_the_order_of_day_and_month_is_learnt_from_far_down_the_file(read):
    rows = [("01/02/2024", "x " * 200)] * 1_500 + [("13/02/2024", A)]
    assert read(table(("date", "text"), *rows), "a.csv")[0].time == DAY


def test_date_and_clock_in_two_columns_of_another_language(read):
    (record,) = read(f"Fecha;Hora;Titular\n1 de febrero de 2024;01:30;{A}\n", "a.csv")
    assert record.time == DAY + 5_400


@pytest.mark.parametrize(
    ("name", "judged"), [("subject", True), ("name", True), ("author_bio", False)]
)
def test_a_headline_under_any_name_is_judged_beside_an_article(read, name, judged):
    articles = [f"{BODY} {BODY} {BODY} {n}" for n in "123"]
    found = read(table(("body", name), *zip(articles, (A, B, C), strict=True)), "a.csv")
    assert found.each("text") == ([A, B, C] if judged else articles)


def test_a_table_without_a_header_may_begin_with_comments_or_a_cell_of_two_lines(read):
    rows = [(1, f'"{A}\nand June"'), (2, B), (3, C)]
    found = read("# Exported today\n# By us\n" + table((), *rows, delimiter="\t"), "a.tsv")
    assert [(r.id, r.text) for r in found] == [("1", f"{A}\nand June"), ("2", B), ("3", C)]


def test_a_databases_export(read):
    mongo = {"_id": {"$oid": "65e2"}, "title": A, "date": {"$date": "2024-02-01T00:00:00Z"}}
    elastic = {"_index": "news", "_source": {"id": 7, "title": B}}
    found = read(f"{json.dumps(mongo)}\n{json.dumps(elastic)}\n", "a.jsonl")
    assert [(r.id, r.text, r.time) for r in found] == [("65e2", A, DAY), ("7", B, None)]


@pytest.mark.parametrize(
    ("value", "remedy"),
    [
        ({"id": 1, "headline": {"main": A, "kicker": "Ports"}}, "--text-field 'headline.main' for"),
        ({"id": 1, "core": {"words": A}}, "--text-field 'core.words' for"),
        ({"id": {"0": 1, "1": 2}, "text": {"0": A, "1": B}}, 'orient="records"'),
    ],
)
def test_a_text_that_lies_deeper_is_pointed_out(read, value, remedy):
    (refused,) = read(json.dumps(value), "a.json")
    assert remedy in refused.cause


@pytest.mark.parametrize(
    ("others", "time"),
    [
        (("Posted On",), DAY),
        (("user_created", "at"), DAY),
        (("user_created",), None),
        (("opens", "closes"), None),
    ],
)
def test_the_one_column_of_dates_is_the_time_whatever_its_name(read, others, time):
    row = (A, *["2020-01-01"] * (len(others) - 1), "2024-02-01")
    assert read(table(("text", *others), row), "a.csv").each("time") == [time]
