# shellcheck shell=bash disable=SC2154
# odesat-run --compare and --report, on a program whose pairs are known.
# Needs: libccd-dev
quietly cc "$programs/compared.c" -o "$work/compared" -lode -lm
quietly cc "$programs/compared.c" -o "$work/compared-linked" -DINSTALL -I"$root/plugin/include" "$build/lib/libodesat.a" -lode -lpthread -lm
quietly cc "$programs/compared.c" -o "$work/compared-static" -l:libode.a -lccd -lstdc++ -lpthread -lm
crashing=$(faulty_stock crashing)
for part in Profile Accuracy Endings Silence Files; do
  check "--compare: ${part,}" python3 "$programs/check_compare.py" "$build/bin/odesat-run" "$work/compared" "$crashing" $part
done
