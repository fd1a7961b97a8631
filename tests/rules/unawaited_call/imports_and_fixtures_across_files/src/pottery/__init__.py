from ._kiln import *
from .ledger import Ledger
