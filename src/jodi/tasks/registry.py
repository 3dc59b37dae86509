"""The tasks that Jodi knows. A task is imported only when it is used, as each brings libraries of its own."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from jodi.errors import JodiError, suggestion
from jodi.tasks.recipe import Recipe

if TYPE_CHECKING:
    from jodi.tasks.task import Task

DEFAULT_TASK = "pairs"
# Each task's class and recipe class, or where to import them from.
_TASKS: dict[str, tuple[Any, Any]] = {
    "pairs": ("pairs.task:PairTask", "pairs.recipe:PairRecipe"),
    "tagging": ("tagging.task:TaggingTask", "labelling.recipe:LabellingRecipe"),
    "classification": ("classification.task:ClassificationTask", "labelling.recipe:LabellingRecipe"),
    "translation": ("translation.task:TranslationTask", "translation.recipe:TranslationRecipe"),
}


def register_task(task: "type[Task[Any]]", recipe: type[Recipe] = Recipe) -> None:
    """Make a task from outside Jodi known to this process, under its `name`."""
    _TASKS[task.name] = task, recipe


def task_names() -> list[str]:
    return list(_TASKS)


def task_class(name: str) -> "type[Task[Any]]":
    return _imported(_entry(name)[0])


def recipe_class(name: str) -> type[Recipe]:
    return _imported(_entry(name)[1])


def _entry(name: str) -> tuple[Any, Any]:
    if name not in _TASKS:
        raise JodiError(f"Unknown task {name}.{suggestion(name, _TASKS)} The tasks are {', '.join(_TASKS)}.")
    return _TASKS[name]


def _imported(found: Any) -> Any:
    return resolve_name(f"jodi.tasks.{found}") if isinstance(found, str) else found
