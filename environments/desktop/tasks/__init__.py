"""The desktop's tasks. Each is a function that draws the files and the brief of a case."""

from collections.abc import Callable

from ..generation import TaskRandom
from ..types import TaskName
from . import accounts, folders, pictures, sheets, texts
from .base import DesktopTask

TASKS: dict[TaskName, Callable[[TaskRandom], DesktopTask]] = {
    "change-settings": texts.change_settings,
    "collect-photos": folders.collect_photos,
    "count-stock": sheets.count_stock,
    "crop-photos": pictures.crop_photos,
    "drop-cancelled": sheets.drop_cancelled,
    "enter-invoices": accounts.enter_invoices,
    "fix-contact": sheets.fix_contact,
    "line-totals": sheets.line_totals,
    "list-overdue": texts.list_overdue,
    "match-payments": accounts.match_payments,
    "prune-drafts": folders.prune_drafts,
    "redact-cards": pictures.redact_cards,
    "rename-scans": accounts.rename_scans,
    "rename-term": texts.rename_term,
    "scale-images": pictures.scale_images,
    "sort-inbox": folders.sort_inbox,
    "turn-photos": pictures.turn_photos,
    "update-prices": accounts.update_prices,
    "write-letter": texts.write_letter,
}
