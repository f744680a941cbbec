// MSVC has no option that stops it fusing multiply-adds, so each file is made to include this.
#pragma fp_contract(off)
