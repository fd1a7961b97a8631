"""The `junit` format: a failed case for each finding, and a passed one for each clean file."""

from xml.etree import ElementTree

from reactlint.base.findings import Report, shown_path
from reactlint.reports.text import place, printable


def render(report: Report) -> str:
    flagged = {finding.path for finding in report.findings}
    clean = [printable(shown_path(path)) for path in report.files if path not in flagged]
    totals = {
        "name": "reactlint",
        "tests": str(len(clean) + len(report.findings) + len(report.errors)),
        "failures": str(len(report.findings)),
        "errors": str(len(report.errors)),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals)
    for finding in report.findings:
        path, message = printable(shown_path(finding.path)), printable(finding.message)
        name = f"{finding.code} {finding.name} at {finding.line}:{finding.column}"
        case = ElementTree.SubElement(
            suite, "testcase", classname=path, name=name, file=path, line=str(finding.line)
        )
        failure = ElementTree.SubElement(case, "failure", message=message, type=finding.code)
        failure.text = f"{place(finding.span)}: {message}\nhelp: {printable(finding.help)}"
    for error in report.errors:
        case = ElementTree.SubElement(
            suite, "testcase", classname="reactlint", name="internal error"
        )
        ElementTree.SubElement(case, "error", message=printable(error))
    for path in clean:
        ElementTree.SubElement(suite, "testcase", classname=path, name="reactlint", file=path)
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
