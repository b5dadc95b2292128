"""Any sequence of updates must end where a fresh build would."""

import random

import pytest

from crg.graph import index
from crg.graph.project import Project
from graphs import built, content, edges

CLASSES, FUNCTIONS, METHODS = ("A", "B", "C"), ("f", "g", "h"), ("m", "n")


def python_file(pick):
    def module():
        return pick(["a", "b", "pkg", "pkg.a", "pkg.b", ".a", ".b", ".", "..a", "lib.a", "os"])

    def value():
        name = pick([*CLASSES, *FUNCTIONS, "x", "a.f", "pkg.a.A", "b.B"])
        return name + pick(["", "()", f"().{pick(METHODS)}()", f".{pick(METHODS)}()", "().v.m()"])

    return [
        lambda: f"from {module()} import {pick([*CLASSES, *FUNCTIONS, 'a', 'x', '*', '*'])}",
        lambda: f"import {pick(['a', 'b', 'pkg.a'])}",
        lambda: f"def {pick(FUNCTIONS)}() -> {pick(CLASSES)}:\n    {value()}",
        lambda: f"def {pick(FUNCTIONS)}():\n    return {value()}",
        lambda: (
            f"class {pick(CLASSES)}({pick(['', *CLASSES, 'A, B', 'a.C'])}):\n"
            f"    def {pick(METHODS)}(self):\n        self.v = {value()}\n"
            f"        return self.{pick(METHODS)}()"
        ),
        lambda: f"x = {value()}",
        lambda: f"__all__ = ['{pick(CLASSES)}', '{pick(FUNCTIONS)}']",
        lambda: f"@fixture\ndef {pick(FUNCTIONS)}():\n    yield {value()}",
        lambda: "def test_it(f, g):\n    f.m()\n    g.n()",
    ]


def typescript_file(pick):
    def module():
        return pick(["./a", "./b", "./lib", "../a", "@/a", "@/b", "shop", "shop/a", "./a.js"])

    def value():
        name = pick([f"new {pick(CLASSES)}()", f"{pick(FUNCTIONS)}()", f"all.{pick(FUNCTIONS)}()"])
        return name + pick(["", f".{pick(METHODS)}()", f".{pick(METHODS)}().m()"])

    def export():
        return pick(["export ", "export ", "export default ", ""])

    return [
        lambda: f"import {{ {pick(CLASSES)}, {pick(FUNCTIONS)} }} from '{module()}';",
        lambda: f"import {pick(['* as all', *CLASSES])} from '{module()}';",
        lambda: f"export {pick(['*', '*', '{ f }', '{ A as B }'])} from '{module()}';",
        lambda: f"{export()}function {pick(FUNCTIONS)}(): {pick(CLASSES)} {{ {value()} }}",
        lambda: f"{export()}function {pick(FUNCTIONS)}() {{ return {value()} }}",
        lambda: (
            f"{export()}class {pick(CLASSES)} extends {pick(CLASSES)} "
            f"{{ {pick(METHODS)}() {{ return {value()} }} }}"
        ),
    ]


def go_file(pick):
    def kind():
        return pick(["", "", "lib."]) + pick(CLASSES)

    return [
        lambda: f"type {pick(CLASSES)} struct {{ {kind()} }}",
        lambda: f"type {pick(CLASSES)} interface {{ {pick(METHODS)}() {kind()} }}",
        lambda: (
            f"func (r *{pick(CLASSES)}) {pick(METHODS)}() {kind()} {{ r.{pick(METHODS)}().m() }}"
        ),
        lambda: (
            f"func {pick(FUNCTIONS)}() {kind()} {{ {pick(['', 'lib.'])}{pick(FUNCTIONS)}().n() }}"
        ),
    ]


LANGUAGES = {
    "python": (
        python_file,
        "",
        "a.py b.py conftest.py test_a.py pkg/__init__.py pkg/a.py pkg/b.py src/lib/a.py x/b.py",
        {"x/pyproject.toml": ["[project]"]},
    ),
    "typescript": (
        typescript_file,
        "",
        "a.ts b.ts a.js lib/index.ts lib/a.ts lib/b.ts lib.ts",
        {
            "tsconfig.json": [
                '{"compilerOptions": {"paths": {"@/*": ["lib/*"]}}}',
                '{"extends": "./tsconfig.shared.json"}',
            ],
            "tsconfig.shared.json": ['{"compilerOptions": {"paths": {"@/*": ["*"]}}}', "{"],
            "lib/package.json": ['{"name": "shop"}', '{"name": "shop", "main": "b.js"}'],
        },
    ),
    "go": (
        go_file,
        'package p\nimport "shop/lib"\n',
        "a.go b.go c_test.go lib/a.go lib/b.go",
        {
            "go.mod": ["module shop", "module shop", "module other"],
            "lib/go.mod": ["module shop/lib"],
        },
    ),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("language", LANGUAGES)
def test_random_histories_equal_a_fresh_build(repo, tmp_path, language, seed):
    statements, preamble, names, configs = LANGUAGES[language]
    chance, paths = random.Random(seed), names.split()
    makers = statements(chance.choice)
    state = {path: [chance.choice(makers)() for _ in range(7)] for path in paths}
    state |= {path: [texts[0]] for path, texts in configs.items()}
    history, written, bound = [], {}, 0

    def save():
        wanted = {
            p: (preamble if p in paths else "") + "\n".join(s) + "\n" for p, s in state.items()
        }
        changes = {p: wanted.get(p) for p in {*wanted, *written} if wanted.get(p) != written.get(p)}
        repo.write({path: text and text.encode() for path, text in changes.items()})
        written.clear()
        written.update(wanted)
        return list(changes)

    save()
    live, fresh = built(repo), Project.at(repo.root, tmp_path / "fresh")
    for step in range(25):
        history.append({path: list(lines) for path, lines in state.items()})
        path, other = chance.sample(paths, 2)
        match chance.choice(["edit"] * 6 + ["delete", "rename", "configure", "revert"]):
            case "edit":
                lines = state.setdefault(path, [])
                place = chance.randint(0, len(lines))
                lines[place : place + chance.randint(0, 2)] = [chance.choice(makers)()]
            case "delete":
                state.pop(chance.choice([*paths, *configs]), None)
            case "rename":
                state[other] = state.pop(path, [])
            case "configure":
                config = chance.choice(list(configs))
                state[config] = [chance.choice(configs[config])]
            case "revert":
                state = chance.choice(history)
        changed = save()
        index.update(live, changed if step % 2 else None)
        index.build(fresh)
        assert content(live) == content(fresh), f"step {step}"
        bound += len(edges(live, "CALLS"))
    assert bound > 25, "the generated code should have calls to resolve"


def test_a_changed_return_type_retargets_a_third_file(repo):
    maker = "import stores\ndef open_store() -> stores.{}: ...\n"
    project = built(
        repo,
        {
            "stores.py": "class Disk:\n    def save(self): ...\nclass Cloud:\n    def save(self): ...",
            "maker.py": maker.format("Disk"),
            "backup.py": "from maker import open_store\ndef run():\n    open_store().save()",
        },
    )
    repo.write({"maker.py": maker.format("Cloud")})
    index.update(project, ["maker.py"])
    assert edges(project, "CALLS") == {
        "backup.py::run -> maker.py::open_store",
        "backup.py::run -> stores.py::Cloud.save",
    }


def test_an_edit_relinks_only_the_files_whose_answers_changed(repo):
    users = {f"user{n}.py": "from util import old\nold()" for n in range(5)}
    project = built(
        repo, {"util.py": "def old(): ...", "early.py": "from util import new", **users}
    )
    repo.write({"util.py": "# moved down\ndef old():\n    print()\ndef new(): ..."})
    assert index.update(project).relinked == 2
    assert "early.py -> util.py::new" in edges(project, "REFERENCES")


def test_switching_branches_equals_a_fresh_build(repo, tmp_path):
    repo.commit({"a.py": "def f(): ...", "b.py": "from a import f\nf()"})
    project = built(repo)
    before = content(project)
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": None, "a/__init__.py": "def f(): ..."})
    index.update(project)
    assert edges(project, "CALLS") == {"b.py -> a/__init__.py::f"}
    repo.git("checkout", "-q", "main")
    index.update(project)
    assert content(project) == before


def test_workers_give_the_same_graph_as_one_process(repo, tmp_path, monkeypatch):
    chance = random.Random(0)
    makers = python_file(chance.choice)
    paths = [f"d{n // 2}/{'ab'[n % 2]}.py" for n in range(40)]
    alone = built(repo, {p: "\n".join(chance.choice(makers)() for _ in range(9)) for p in paths})
    monkeypatch.setattr("crg.graph.work.FILES_PER_WORKER", 5)
    shared = Project.at(repo.root, tmp_path / "shared")
    index.build(shared)
    assert content(shared) == content(alone)


def test_forgetting_answers_in_a_large_build_changes_nothing(repo, tmp_path, monkeypatch):
    chance = random.Random(1)
    makers = python_file(chance.choice)
    paths = ["a.py", "b.py", "pkg/__init__.py", "pkg/a.py", "pkg/b.py", "lib/a.py"]
    whole = built(repo, {p: "\n".join(chance.choice(makers)() for _ in range(20)) for p in paths})
    monkeypatch.setattr("crg.graph.resolve.world.MAX_REMEMBERED", 1)
    forgetful = Project.at(repo.root, tmp_path / "forgetful")
    index.build(forgetful)
    assert edges(whole, "CALLS")
    assert content(forgetful) == content(whole)
