from .data.dataset import Dataset as Dataset
from .data.reading.read import read_dataset as read_dataset
from .errors import DataError as DataError
from .stats.comparison import compare as compare
