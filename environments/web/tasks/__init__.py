"""The tasks of the web. Each one puts its answer and its traps into the world, and can play itself."""

from ..types import TaskName
from .after_sales import Moving, Recall, Returns
from .base import WebTask
from .buying import AddToCart, BuyCheapest, Gift, Reorder, TidyCart
from .lookups import BestPrice, PriceCheck, Successor
from .shortlist import Shortlist

TASKS: dict[TaskName, type[WebTask]] = {
    "price-check": PriceCheck,
    "shortlist": Shortlist,
    "best-price": BestPrice,
    "successor": Successor,
    "add-to-cart": AddToCart,
    "tidy-cart": TidyCart,
    "checkout": Gift,
    "buy-cheapest": BuyCheapest,
    "reorder": Reorder,
    "returns": Returns,
    "recall": Recall,
    "moving": Moving,
}
