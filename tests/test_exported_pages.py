"""The reading pages, with the network blocked."""

import html
import re
import zipfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from handed_in import hand_in
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum
from playwright.sync_api import expect

from mazelab import MazeError, gallery
from mazelab.cli import main
from mazelab.course.lab import lessons_folder
from mazelab.course.maths import Maths
from mazelab.course.site import export


def test_the_exported_course_works_offline(offline, tmp_path):
    assert main(["export", str(lessons_folder()), "--to", str(tmp_path)]) == 0
    pages = sorted(tmp_path.rglob("*.html"))
    assert len(pages) == 13 + 6 + 1
    for file in pages:
        assert "BEGIN SOLUTION" not in file.read_text(encoding="utf-8")
        offline.goto(file.as_uri())
        expect(offline.locator(".ml-views")).to_have_count(offline.locator("[data-runs]").count())
        for link in offline.eval_on_selector_all("a", "links => links.map(a => a.href)"):
            assert Path(url2pathname(urlsplit(link).path)).is_file()
        assert "Shift+Enter" not in offline.locator("main").inner_text()
        assert "pip install mazelab-" in offline.locator("main").inner_text()
        offline.set_viewport_size({"width": 360, "height": 700})
        offline.wait_for_function("document.documentElement.scrollWidth <= 360", timeout=3000)
        offline.set_viewport_size({"width": 1300, "height": 1100})
    offline.goto((tmp_path / "index.html").as_uri())
    expect(offline.get_by_role("heading", level=1)).to_have_text("mazelab: learn maze search")
    expect(offline.get_by_role("slider")).not_to_have_value("0")  # it plays by itself
    offline.get_by_role("link", name="2. Depth first").click()
    player = offline.get_by_role("group", name="Player").first
    player.get_by_role("button", name="Predict").click()
    offline.keyboard.press("ArrowRight")
    offline.keyboard.press("Enter")
    expect(player.locator(".ml-score")).to_have_text("1 of 1 right")


def test_one_notebook_exports_with_its_pictures_files_and_maths(offline, tmp_path):
    text = r"""# Week 3
![a](my%20maze.png) <img src="../logo.png" alt="b"> [data](data/m.txt) [notes](../notes.txt) [key](key.ipynb)

It takes $O(V+E)$ and $a<b \text{<b onclick=x>}$.

$$\frac{n^2}{2}$$

\begin{align} x &= 1 \\ y &= 2 \end{align}"""
    notebook = new_notebook(
        cells=[new_markdown_cell(text), new_code_cell("if 1:\n    x = '" + "long " * 40 + "'")]
    )
    key = new_notebook(cells=[new_code_cell("### BEGIN SOLUTION")])
    files = {
        "w/week.ipynb": notebook,
        "w/key.ipynb": key,
        "w/other.ipynb": notebook,
        "w/data/m.txt": "S.G",
        "notes.txt": "hello",
        "w/private.txt": "",
    }
    hand_in(tmp_path, files)
    with pytest.raises(MazeError, match="refers to my maze.png, which is not there"):
        export(tmp_path / "w/week.ipynb", tmp_path / "site")
    for name in ("w/my maze.png", "logo.png"):
        gallery["tiny"].save(tmp_path / name)
    export(tmp_path / "w/week.ipynb", tmp_path / "site")
    names = {file.name for file in (tmp_path / "site").rglob("*")}
    assert {"m.txt", "notes.txt", "week.ipynb"} <= names and not {
        "key.ipynb",
        "other.html",
        "private.txt",
    } & names

    offline.emulate_media(color_scheme="dark")
    offline.set_viewport_size({"width": 360, "height": 700})
    offline.goto((tmp_path / "site/week.html").as_uri())
    assert offline.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth > 0)") == [
        True,
        True,
    ]
    assert [offline.locator(tag).count() for tag in ("mfrac", "mtable", "[onclick]")] == [1, 1, 0]
    assert "$" not in offline.locator("main").inner_text()
    code = offline.locator(".highlight pre")
    expect(code).to_have_css("background-color", "rgb(27, 32, 43)")
    assert code.evaluate("e => e.scrollWidth > 360 && document.documentElement.scrollWidth <= 360")
    offline.get_by_role("link", name="notes").click()
    expect(offline.get_by_text("hello")).to_be_visible()


def test_a_new_export_removes_only_its_own_old_files(tmp_path):
    source = hand_in(tmp_path / "w", {f"{name}.ipynb": new_notebook() for name in "abc"})
    export(source, site := tmp_path / "site")
    (site / "b.ipynb").write_text("my work")
    for name in "ab":
        (source / f"{name}.ipynb").unlink()
    export(source, site)
    assert sorted(file.name for file in site.glob("?.*")) == ["b.ipynb", "c.html", "c.ipynb"]
    export(source, source)
    (source / "c.ipynb").rename(source / "d.ipynb")
    nbformat.write(new_notebook(), source / "c.ipynb")
    export(source / "d.ipynb", source)
    assert (source / "c.ipynb").exists() and not (source / "c.html").exists()


def answer(text, kind=new_code_cell, handed_out=None, **about):
    """An answer cell, with nbgrader's own checksum of the text that was handed out."""
    about = {"grade_id": "a", "solution": True, "grade": False, "locked": False} | about
    cell = kind(handed_out or "", metadata={"nbgrader": about})
    if handed_out:
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
    cell.source = text
    return cell


def test_no_form_of_solution_is_published_and_each_is_named(tmp_path, monkeypatch):
    stub, printed = "# YOUR CODE HERE", answer("pass", handed_out="pass")
    printed.outputs = [nbformat.v4.new_output("stream", text="SECRET")]
    private = {
        "whole": answer("SECRET"),
        "words": answer("SECRET", new_markdown_cell, grade=True, points=2),
        "filled": answer(f"{stub}\nSECRET", handed_out=stub),
        "printed": printed,
        "tagged": new_code_cell("'SECRET'", metadata={"tags": ["solution"]}),
    }
    blanks = [
        answer(stub, handed_out=stub),
        answer("?", new_markdown_cell, "?", grade=True, points=2),
    ]
    files = {f"{name}.ipynb": new_notebook(cells=[cell]) for name, cell in private.items()}
    files["blank.ipynb"] = new_notebook(cells=[*blanks, new_markdown_cell("[a](key.py)")])
    source = hand_in(tmp_path / "w", files | {"key.py": "### BEGIN SOLUTION\nSECRET"})
    monkeypatch.setattr("mazelab.course.lab.lessons_folder", lambda: source)  # for the wheel
    said = export(source, tmp_path / "site")
    assert sorted(re.findall(r"Left out .*?(\w+)\.(?:ipynb|py), because", said)) == sorted(
        [*private, "key"]
    )
    assert "Wrote 1 page." in said
    with zipfile.ZipFile(next(tmp_path.glob("site/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site/wheel")
    assert not any(b"SECRET" in f.read_bytes() for f in tmp_path.glob("site/**/*.*") if f.is_file())


def test_what_lecturers_put_in_a_notebook(offline, tmp_path):
    text = (
        r"""# Week 9: $O(n^2)$
<a name="top"></a> <img src="m.png" alt="small" style="width: 50px; position: fixed">

- [x] done
- [ ] not yet $y$

| $|x|$ | cost | more |
| --- | --- | --- |
| 1 |$5|$6|

$\newcommand{\R}{\mathbb{R}}$ $"""
        + "+".join(["a_1"] * 30)
        + "$"
    )
    cells = [
        new_markdown_cell(text),
        new_markdown_cell(r"$x \in \R \label{e}$ $\unknown{y}$ [up](#Week-9:-O(n2))"),
        nbformat.v4.new_raw_cell("<raw>"),
        new_code_cell("from ipywidgets import interact\ninteract(lambda n: print(n), n=3);"),
        new_code_cell(
            "from IPython.display import *\ndisplay(Image(url='m.png'), FileLink('a.txt'), IFrame('b.html', 700, 99))"
        ),
    ]
    files = {
        "week9.ipynb": new_notebook(cells=cells),
        "week10.ipynb": new_notebook(),
        "a.txt": "",
        "b.html": "",
    }
    gallery["tiny"].save(hand_in(tmp_path / "w", files) / "m.png")
    export(tmp_path / "w", site := tmp_path / "site")
    assert (site / "a.txt").exists() and (site / "b.html").exists()
    offline.set_viewport_size({"width": 360, "height": 700})
    offline.goto((site / "index.html").as_uri())
    expect(offline.locator("main > ul a")).to_have_text(["Week 9: O(n^2)", "week10"])
    offline.goto((site / "week9.html").as_uri())
    assert [
        offline.locator(part).count() for part in ("h1 msup", "a[name=top]", "[style*=fixed]")
    ] == [1, 1, 0]
    expect(offline.locator("th, td")).to_have_text(["|x|", "cost", "more", "1", "$5", "$6"])
    assert offline.get_by_alt_text("small").bounding_box()["width"] == 50
    assert offline.evaluate("[...document.images].every((image) => image.naturalWidth)")
    expect(offline.locator("main > ul")).to_have_css("padding-left", "40px")  # for the bullets
    words = offline.locator("main").text_content()
    for part in (
        "☑ done",
        "☐ not yet",
        "x∈ℝ ",
        r"\unknown{y}",
        "<raw>",
        "works only in the notebook",
    ):
        assert part in words
    assert offline.evaluate("document.documentElement.scrollWidth") <= 360


def test_answers_with_no_marker_are_known_by_their_name_or_title(tmp_path):
    def titled(title, more=""):
        return new_notebook(cells=[new_markdown_cell(f"# {title}\n{more}")])

    names = "hw1_solutions", "HW2-Sol", "lab3Answers", "quiz key", "ex4_solved_v2", "作业答案"
    titles = "Sheet 2: solutions", "Solutions to week 3", "Lab 1 (Solution)", "Quiz answer key"
    private = {f"{name}.ipynb": titled("SECRET") for name in names}
    private |= {f"n{n}.ipynb": titled(title, "SECRET") for n, title in enumerate(titles)}
    private |= {"solutions/ex1.py": "SECRET", "answers.pdf": "SECRET"}
    links = "[a](solutions/ex1.py) [b](answers.pdf) ![c](maze_solution.png)"
    public = {
        "12_keys_and_doors.ipynb": titled("Numerical solutions of equations", links),
        "own_solver.ipynb": titled("Finding a solution"),
        "console.ipynb": titled("Questions and answers about keys"),
    }
    source = hand_in(tmp_path / "teacher", private | public)
    gallery["tiny"].save(source / "maze_solution.png")
    said = export(source, site := tmp_path / "site")
    assert said.count("Left out") == len(private) and "Wrote 3 pages" in said
    assert 'lab3Answers.ipynb, because its path has "Answers" in it' in said
    assert not any(b"SECRET" in f.read_bytes() for f in site.rglob("*") if f.is_file())
    assert (site / "maze_solution.png").exists()
    assert "Wrote 1 page" in export(source / "hw1_solutions.ipynb", tmp_path / "after the exam")


@pytest.mark.parametrize(
    ("latex", "rows"),
    [
        (r"a = 1 \\ 2 = b", ["a=1", "2=b"]),
        (r"\begin{eqnarray*} x & = & 3 \\ 2x & = & 8 \end{eqnarray*}", ["x=3", "2x=8"]),
        (r"\begin{gather} a \\[3pt] b \nonumber \end{gather}", ["a", "b"]),
        ("\\begin{array}{c} a \\\\\\\n b \\end{array}", ["a", "b"]),
        (r"\begin{equation} x \text{ if $y$} \end{equation}", ["xify"]),
        (r"\begin{cases} 1 & x \\ 0 & \end{cases}", ["{", "1x", "0"]),
        (r"\arg\max A \xrightarrow{r_{2}} B", ["argmaxA⟶r2B"]),
        (r"\begin{alignat}{2} a &= b \end{alignat}", None),
        (r"\begin{unknown} a \end{unknown}", None),
        (r"\text{costs \$5}", None),
    ],
)
def test_maths_is_drawn_rightly_or_shown_as_typed(latex, rows):
    drawn = Maths().html(latex, "block")
    texts = [html.unescape(re.sub("<[^>]*>", "", row)) for row in drawn.split("<mtr>")]
    if rows is None:
        assert drawn.startswith("<code>") and texts == [latex]
    else:
        assert ["".join(text.split()) for text in texts if text] == rows


def test_the_bar_of_a_matrix_is_where_it_was_typed():
    drawn = Maths().html(r"\begin{array}{cc|cc} 1&2&3&4 \\ \hline 5&6&7&8 \end{array}", "block")
    for line, cells in {"line-before": "37", "line-above": "5678"}.items():
        assert re.findall(rf"{line}[^>]*><mn>(\d)", drawn) == [*cells]


def test_an_export_says_what_students_will_not_get(tmp_path):
    text = (
        'Week 2\n======\n```\n# no title\n```\n<video controls src="a.mp4"></video> [b](linked.csv)'
    )
    code = "import helper, os\nopen('marks.csv'), open('linked.csv'), open('made.txt', 'w')"
    files = dict.fromkeys(["a.mp4", "helper.py", "marks.csv", "linked.csv", "other.csv"], "")
    files["w.ipynb"] = new_notebook(cells=[new_markdown_cell(text), new_code_cell(code)])
    said = export(hand_in(tmp_path / "w", files), site := tmp_path / "site")
    assert re.findall(r"(\w+\.\w+), which code in w.ipynb", said) == ["helper.py", "marks.csv"]
    assert {file.name for file in site.iterdir()} & {*files} == {"a.mp4", "linked.csv", "w.ipynb"}
    page = (site / "w.html").read_text("utf-8")
    assert "<title>Week 2<" in page and 'src="a.mp4"' in page and "players work" not in page
