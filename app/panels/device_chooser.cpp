#include "app/panels/device_chooser.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QLineEdit>

#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "core/planning/options/option_changes.h"

namespace arenascope {
namespace {

// An item's data is one of these words, or a prefix and a name.
constexpr QLatin1String desktopItem("desktop");
constexpr QLatin1String boardTableItem("table");
constexpr QLatin1String cpuPrefix("cpu ");
constexpr QLatin1String boardPrefix("board ");

QString itemOf(const DeviceOptions& device) {
    if (!device.board.empty()) {
        return boardPrefix + qText(device.board);
    }
    return device.cpu.value_or(Cpu::Host) == Cpu::Host ? QString(desktopItem)
                                                       : QString(cpuPrefix + qText(nameOf(*device.cpu)));
}

}  // namespace

DeviceChooser::DeviceChooser(MainWindow& window)
    : Chooser("Device"), window_(window), document_(window.document()) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    completer()->setFilterMode(Qt::MatchContains);
    completer()->popup()->setMinimumWidth(220);
    connect(lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (findText(currentText(), Qt::MatchFixedString) < 0 && !completer()->popup()->isVisible()) {
            showDevice();
        }
    });
    connect(this, &QComboBox::activated, this, [this] {
        window_.attempt([this] { choose(currentData().toString()); });
        window_.currentTab()->setFocus();
    });
    connect(&document_, &Document::boardsChanged, this, &DeviceChooser::listDevices);
    connect(&document_, &Document::optionsRestored, this, &DeviceChooser::showDevice);
    connect(&document_, &Document::planChanged, this, [this] {
        showDevice();
        Settings().setDevice(document_.assumedDevice());
    });
    listDevices();
    assumeSavedDevice();
    // The window that shows an error is still being built here.
    QMetaObject::invokeMethod(
        this,
        [this] {
            const bool hasOwnBoards = document_.boards().front().name != builtInBoards().front().name;
            if (const Path table = Settings().boardTable(); !hasOwnBoards && std::filesystem::exists(table)) {
                window_.attempt([&] {
                    document_.useBoardTable(table);
                    assumeSavedDevice();
                });
            }
        },
        Qt::QueuedConnection);
}

/// The settings name the board, and its table tells which SDK is usual there.
void DeviceChooser::assumeSavedDevice() {
    PlanOptions options = Settings().device();
    const auto& boards = document_.boards();
    if (const auto board = std::ranges::find(boards, options.device.board, &Board::name);
        board != boards.end()) {
        options.device.sdkOfBoard = board->sdk.value_or(Sdk::Upstream);
    }
    document_.assumeDevice(options);
}

void DeviceChooser::focusInEvent(QFocusEvent* event) {
    Chooser::focusInEvent(event);
    // After the click that brought the focus, which would only place the cursor.
    QMetaObject::invokeMethod(lineEdit(), &QLineEdit::selectAll, Qt::QueuedConnection);
}

void DeviceChooser::listDevices() {
    clear();
    addItem("desktop", desktopItem);
    for (const std::string_view cpu : namesOf(Cpu{})) {
        if (cpu != nameOf(Cpu::Host)) {
            addItem(qText(cpu), QString(cpuPrefix + qText(cpu)));
        }
    }
    insertSeparator(count());
    for (const Board& board : document_.boards()) {
        const bool isNamedLikeCpu = findText(qText(board.name)) >= 0;
        addItem(qText(board.name) + (isNamedLikeCpu ? " board" : ""),
                QString(boardPrefix + qText(board.name)));
        setItemData(count() - 1,
                    escapedLines({shortSizeText(board.ram) + " of RAM", qText(board.description)}),
                    Qt::ToolTipRole);
    }
    insertSeparator(count());
    addItem("My own boards…", boardTableItem);
    showDevice();
}

void DeviceChooser::showDevice() {
    const DeviceOptions& device = document_.options().device;
    // A saved plan may name a board that no table here lists.
    setPlaceholderText(qText(device.board));
    setCurrentIndex(findData(itemOf(device)));
    setEditText(currentIndex() >= 0 ? itemText(currentIndex()) : placeholderText());
    setToolTip("Device: type a part of its name to search");
}

void DeviceChooser::choose(const QString& item) {
    if (item == boardTableItem) {
        showDevice();
        askForBoardTable();
        return;
    }
    PlanOptions options = document_.options();
    // A budget that the user typed stays with a bare CPU; one that came with a board goes with the board.
    if (item.startsWith(boardPrefix) || !options.device.board.empty()) {
        options = withoutDevice(options);
    }
    options.device = {};
    if (item.startsWith(boardPrefix)) {
        options =
            onBoard(options, boardNamed(document_.boards(), item.mid(boardPrefix.size()).toStdString()));
    } else if (item.startsWith(cpuPrefix)) {
        optionNamed("cpu").set(options, item.mid(cpuPrefix.size()).toStdString());
    }
    document_.setOptions(options);
}

void DeviceChooser::askForBoardTable() {
    if (const auto table = askToOpen(window_, "Your own boards", "Board tables (*.csv *.tsv)")) {
        document_.useBoardTable(*table);
        Settings().setBoardTable(std::filesystem::absolute(*table));
        window_.showMessage("Your boards are now in the Device list.");
    }
}

}  // namespace arenascope
