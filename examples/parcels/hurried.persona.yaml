id: hurried
description: Stands in the rain, types in fragments, and wants this over with.
expertise: medium
patience: low
volunteers_information: true
