// What libc++ expects of Microsoft's C library, and MinGW's headers lack. With it, clang-cl can
// compile for Windows on a machine that has no Windows SDK.
#include <ctype.h>
#include <locale.h>
#include <math.h>

#undef _islower_l
#undef _isupper_l
extern "C" {
int _islower_l(int, _locale_t);
int _isupper_l(int, _locale_t);
float _strtof_l(const char*, char**, _locale_t);
long double _strtold_l(const char*, char**, _locale_t);
}

using std::__math::isfinite;
using std::__math::isinf;
using std::__math::isnan;
using std::__math::isnormal;
using std::__math::signbit;
