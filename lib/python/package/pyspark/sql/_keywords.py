"""The options that PySpark's `csv()`, `json()`, `text()` and `parquet()` take as keywords. Others need `option()`."""

from collections.abc import Iterable

_LISTING = "pathGlobFilter recursiveFileLookup"
_MODIFIED = "modifiedAfter modifiedBefore"
_TEXT_VALUES = "dateFormat encoding lineSep timestampFormat"
_PARSING = f"{_LISTING} {_TEXT_VALUES} columnNameOfCorruptRecord locale mode multiLine"
_CSV = """charToEscapeQuoteEscaping emptyValue escape header ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace
    nullValue quote sep"""
_READ_CSV = f"""{_PARSING} {_CSV} comment enforceSchema inferSchema maxCharsPerColumn maxColumns
    maxMalformedLogPerPartition nanValue negativeInf positiveInf unescapedQuoteHandling"""
_READ_JSON = f"""{_PARSING} allowBackslashEscapingAnyCharacter allowComments allowNonNumericNumbers
    allowNumericLeadingZero allowSingleQuotes allowUnquotedControlChars allowUnquotedFieldNames dropFieldIfAllNull
    prefersDecimal primitivesAsString useUnsafeRow"""

# A method that is not listed takes any keyword.
_KEYWORDS = {
    "DataFrameReader.csv": f"{_READ_CSV} {_MODIFIED} samplingRatio",
    "DataFrameReader.json": f"{_READ_JSON} {_MODIFIED} samplingRatio",
    "DataFrameReader.text": f"{_LISTING} {_MODIFIED} lineSep",
    "DataStreamReader.csv": _READ_CSV,
    "DataStreamReader.json": _READ_JSON,
    "DataStreamReader.text": f"{_LISTING} lineSep",
    "DataStreamReader.parquet": f"{_LISTING} datetimeRebaseMode int96RebaseMode mergeSchema",
    "DataFrameWriter.csv": f"{_TEXT_VALUES} {_CSV} compression escapeQuotes quoteAll",
    "DataFrameWriter.json": f"{_TEXT_VALUES} compression ignoreNullFields",
    "DataFrameWriter.text": "compression lineSep",
    "DataFrameWriter.parquet": "compression",
}


def check_keywords(owner: object, method: str, keywords: Iterable[str]) -> None:
    name = f"{type(owner).__name__}.{method}"
    for keyword in keywords:
        if name in _KEYWORDS and keyword not in _KEYWORDS[name].split():
            raise TypeError(f"{name}() got an unexpected keyword argument '{keyword}'")
