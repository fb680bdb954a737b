"""What happens to recognised words before they are typed. `pipeline` is the way in."""
