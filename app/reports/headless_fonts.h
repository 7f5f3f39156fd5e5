#pragma once

#include <memory>

class QGuiApplication;

namespace arenascope {

/// Drawing text needs an application, though not a display. This is one while it lives, if there is no other.
class HeadlessFonts {
public:
    HeadlessFonts();
    ~HeadlessFonts();

private:
    std::unique_ptr<QGuiApplication> application_;
};

}  // namespace arenascope
