# Perl's workload: everyday processing of records, text and source code.

package Order {
    sub new {
        my ($class, $line) = @_;
        my %self;
        @self{qw(id customer region item amount price day state)} = split /,/, $line;
        return bless \%self, $class;
    }
    sub total { $_[0]{amount} * $_[0]{price} }
    sub month { (split /-/, $_[0]{day})[1] }
}

sub lines_of {
    open my $file, '<', $_[0] or die "$_[0]: $!";
    chomp(my @lines = <$file>);
    return @lines;
}

sub print_largest {
    my ($totals) = @_;
    my @keys = sort { $totals->{$b} <=> $totals->{$a} or $a cmp $b } keys %$totals;
    printf "%-16s %12.2f\n", $_, $totals->{$_} for @keys[0 .. 4];
}

my $inputs = shift;
my @orders = map { Order->new($_) } lines_of("$inputs/orders");
my (%revenue, %by_customer);
for my $order (grep { $_->{state} ne 'returned' } @orders) {
    $revenue{ join ' ', $order->{region}, $order->month } += $order->total;
    push @{ $by_customer{ $order->{customer} } }, $order;
}
print_largest(\%revenue);
print_largest({ map { $_ => scalar @{ $by_customer{$_} } } keys %by_customer });

my %words;
for my $line (lines_of("$inputs/text")) { $words{ lc $1 }++ while $line =~ /([A-Za-z']+)/g }
print_largest(\%words);

my %calls;
for my $line (map { lines_of("$inputs/code/$_.c") } qw(jscompile jsparse jsrun regexp)) {
    $line =~ s{/\*.*?\*/}{}g;
    $line =~ s/^\s+|\s+$//g;
    $calls{$_}++ for $line =~ /\b(\w+)\(/g;
}
print_largest(\%calls);

my $sum = 0;
$sum += eval "my \@row = map { \$_ * $_ } 1 .. 5; \$row[-1] > 100 ? \$row[0] : length qq(\@row)"
  for 1 .. 3000;
print "$sum\n";
