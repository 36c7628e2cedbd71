"""What a case asks for. Each task plants its answer and its traps in the world, and can play itself."""

from ..types import TaskName
from .after_sales import Moving, Recall, Returns
from .buying import AddToCart, BuyCheapest, Gift, Reorder, TidyCart
from .lookups import BestPrice, PriceCheck, Successor
from .shortlist import Shortlist
from .task import Task

TASKS: dict[TaskName, type[Task]] = {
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
