#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ManualTest : public QObject {
    Q_OBJECT

    static QString textOf(const QString& page) {
        return QString::fromStdString(readFile(sourcePath(page.toStdString())));
    }

    static QStringList pages() {
        QStringList names = QDir(sourcePath("docs").c_str()).entryList({"*.md"});
        return names.replaceInStrings(QRegularExpression("^"), "docs/") << "README.md";
    }

    static QStringList captures(const QString& text, const QString& pattern) {
        QStringList found;
        const QRegularExpression expression(
            pattern, QRegularExpression::MultilineOption | QRegularExpression::DotMatchesEverythingOption);
        for (const QRegularExpressionMatch& match : expression.globalMatch(text)) {
            found << match.captured(1);
        }
        return found;
    }

private slots:
    void commandsWork_data() {
        QTest::addColumn<QString>("script");
        for (const QString& page : pages()) {
            const QStringList blocks = captures(textOf(page), "^```sh\n(.*?)^```") +
                                       captures(textOf(page), "^ +run: (arenascope .*?)$");
            if (!blocks.isEmpty()) {
                QTest::newRow(qPrintable(page)) << blocks.join('\n');
            }
        }
    }

    /// A page's commands run in order, in a folder of their own that has the samples.
    void commandsWork() {
        QFETCH(const QString, script);
        const QTemporaryDir folder;
        std::filesystem::copy(sourcePath("sample_models"), folder.filePath("sample_models").toStdString());
        const ProgramResult result = runShell("set -exo pipefail\n" + script, folder.path());
        QVERIFY2(result.status == 0, qPrintable(result.errors.right(600)));
    }

    void linksLeadSomewhere() {
        for (const QString& page : pages()) {
            for (const QString& link : captures(textOf(page), "\\]\\(([^):# ]+)[#)]")) {
                QVERIFY2(exists(sourcePath(page.toStdString()).parent_path() / link.toStdString()),
                         qPrintable(page + ": " + link));
            }
            QVERIFY2(page == "README.md" || textOf("README.md").contains(page),
                     qPrintable("the README lacks " + page));
        }
    }

    void linksToHeadingsFindThem() {
        for (const QString& page : pages()) {
            for (const QString& link : captures(textOf(page), R"(\]\(([^):# ]*#[^)]+)\))")) {
                const QString target =
                    link.startsWith('#') ? page : QString("docs/" + link.section('#', 0, 0).section('/', -1));
                QStringList anchors = captures(textOf(target).toLower(), "^#+ ([^\n]+)");
                anchors.replaceInStrings(QRegularExpression("[^a-z0-9 _-]"), "").replaceInStrings(" ", "-");
                QVERIFY2(anchors.contains(link.section('#', 1)), qPrintable(page + ": " + link));
            }
        }
    }

    void theFlagsAreThoseOfTheProgram() {
        const QString reference = textOf("docs/flags.md");
        QCOMPARE(reference.mid(reference.indexOf("## ")), runProgram({"--help-markdown"}).output);
        const QStringList commands =
            captures(runProgram({"--help"}).output.section("Subcommands:", 1), "^  ([a-z]+) ");
        QVERIFY(commands.contains("plan"));
        for (const QString& command : commands) {
            VERIFY_CONTAINS(textOf("resources/desktop/arenascope.1").remove('\\'), command);
            for (const QString& flag :
                 captures(runProgram({command, "--help"}).output, "^  (?:-[^h],)?(--[a-z0-9-]+)")) {
                QVERIFY2(reference.contains(QRegularExpression(flag + "[ `]")),
                         qPrintable(command + " " + flag));
            }
        }
    }
};

const Suite<ManualTest> manualTest;

}  // namespace arenascope::testing

#include "manual_test.moc"
