// A bootloader that leaves the worst it can: a watchdog about to fire with its flag set, timer 1
// running with its interrupt enabled, and the UART at another speed with junk in its receiver.

#include <avr/io.h>
#include <avr/wdt.h>

__attribute__((OS_main, section(".init9"))) int main(void) {
  asm volatile("clr __zero_reg__");
  if (!(MCUSR & _BV(WDRF))) {
    wdt_enable(WDTO_15MS);
    for (;;) {}
  }
  TCCR1B = _BV(CS10);
  TIMSK1 = _BV(TOIE1);
  UCSR0A = _BV(U2X0);
  UBRR0 = 34;
  UCSR0B = _BV(RXEN0) | _BV(TXEN0);
  while (!(UCSR0A & _BV(RXC0))) wdt_reset();
  UBRR0 = 16;
  asm volatile("jmp 0");
  __builtin_unreachable();
}
