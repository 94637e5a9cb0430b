; Sorts lists, counts their values and prints a line for each.
(define (numbers count seed)
  (if (= count 0) '() (cons (modulo seed 97) (numbers (- count 1) (modulo (* seed 75) 65537)))))

(define (insert value sorted)
  (cond ((null? sorted) (list value))
        ((<= value (car sorted)) (cons value sorted))
        (else (cons (car sorted) (insert value (cdr sorted))))))

(define (sorted values) (if (null? values) '() (insert (car values) (sorted (cdr values)))))

(define seed (string->number (car *args*)))
(do ((round 1 (+ round 1))) ((> round 12))
  (let ((values (sorted (numbers 80 (* seed round)))) (counts (make-vector 10 0)))
    (for-each (lambda (value)
                (let ((bin (inexact->exact (quotient value 10))))
                  (vector-set! counts bin (+ 1 (vector-ref counts bin)))))
              values)
    (display (list (string-append "round " (number->string round)) counts (sqrt (apply + values))))
    (newline)))
